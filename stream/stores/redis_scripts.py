"""The Lua that makes each of `RedisStore`'s steps atomic.

Keys begin with `hearout:`:

    head:ID         hash: version, number, state, summary, listings
    events:ID       list of JSON, which ends with event `number`
    marks:ID        set
    words:ID        hash: part -> its words
    index           sorted set of "WORD PART ID", in the order of their bytes
    listing:FILTER  sorted set of ids by `updated`, for each choice of team, kind and ended
    followers       set
    behind:NAME     hash: id -> the last event that the follower has handled
    records:TABLE   hash
    lease:NAME      string: its holder
    offsets:TOPIC   hash: partition -> its bookmark, the first offset that may not be stored yet
"""

# Redis refuses a script for want of memory only at its first write, so a batch is never half stored.
COMMIT = r"""
local followers, stale = redis.call('SMEMBERS', 'hearout:followers'), {}

local function reword(id, part, words)
  local key, tail = 'hearout:words:' .. id, ' ' .. part .. ' ' .. id
  for word in string.gmatch(redis.call('HGET', key, part) or '', '[^ ]+') do
    redis.call('ZREM', 'hearout:index', word .. tail)
  end
  for word in string.gmatch(words, '[^ ]+') do redis.call('ZADD', 'hearout:index', 0, word .. tail) end
  if words == '' then redis.call('HDEL', key, part) else redis.call('HSET', key, part, words) end
end

local function extend(command, key, values)
  for at = 1, #values, 1000 do redis.call(command, key, unpack(values, at, math.min(at + 999, #values))) end
end

local function commit(change, state, summary, lines)
  local id = change.id
  local head = 'hearout:head:' .. id
  local version, last, listed = unpack(redis.call('HMGET', head, 'version', 'number', 'listings'))
  if tonumber(version or 0) ~= change.version then return false end
  local listings = table.concat(change.listings, '\n')
  if change.deleted then
    redis.call('UNLINK', 'hearout:events:' .. id, 'hearout:marks:' .. id, head,
      'hearout:records:conversation:' .. id)
    for _, part in ipairs(redis.call('HKEYS', 'hearout:words:' .. id)) do reword(id, part, '') end
  end
  redis.call('HSET', head, 'version', change.version + 1, 'number', change.number, 'state', state,
    'summary', summary, 'listings', listings)
  if listed and listed ~= listings then
    for listing in string.gmatch(listed, '[^\n]+') do redis.call('ZREM', listing, id) end
  end
  for _, listing in ipairs(change.listings) do redis.call('ZADD', listing, change.updated, id) end
  for part, words in pairs(change.words) do reword(id, part, words) end
  extend('SADD', 'hearout:marks:' .. id, change.marks)
  if lines ~= '' then
    local events = {}
    for event in string.gmatch(lines, '[^\n]+') do events[#events + 1] = event end
    extend('RPUSH', 'hearout:events:' .. id, events)
    for _, name in ipairs(followers) do redis.call('HSETNX', 'hearout:behind:' .. name, id, last or 0) end
    redis.call('PUBLISH', ARGV[1], summary .. '\n' .. lines)
  end
  return true
end

for at = 2, #ARGV, 4 do
  local change = cjson.decode(ARGV[at])
  if not commit(change, ARGV[at + 1], ARGV[at + 2], ARGV[at + 3]) then stale[#stale + 1] = change.id end
end
return stale
"""

EVENTS = """
local count = tonumber(redis.call('HGET', 'hearout:head:' .. ARGV[1], 'number') or 0) - tonumber(ARGV[2])
if count <= 0 then return {} end
return redis.call('LRANGE', 'hearout:events:' .. ARGV[1], -count, -1)
"""

ADVANCE = """
for at = 1, #ARGV, 2 do
  local id, number = ARGV[at], tonumber(ARGV[at + 1])
  local handled = redis.call('HGET', KEYS[1], id)
  if handled and number >= tonumber(redis.call('HGET', 'hearout:head:' .. id, 'number')) then
    redis.call('HDEL', KEYS[1], id)
  elseif handled and number > tonumber(handled) then
    redis.call('HSET', KEYS[1], id, number)
  end
end
"""

BOOKMARK = """
local since, till, versions = unpack(cjson.decode(ARGV[1]))
for partition, offset in pairs(since) do
  if tonumber(redis.call('HGET', KEYS[1], partition) or 0) < offset then return false end
end
for id, version in pairs(versions) do
  if tonumber(redis.call('HGET', 'hearout:head:' .. id, 'version') or 0) < version then return false end
end
for partition, offset in pairs(till) do redis.call('HSET', KEYS[1], partition, offset) end
return true
"""

CLAIM = """
if (redis.call('GET', KEYS[1]) or ARGV[1]) ~= ARGV[1] then return false end
if ARGV[2] == '0' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2]) end
return true
"""

# The ids that have a word beginning with each term.
SEARCH = r"""
local matched, found = {}, {}
for at, term in ipairs(ARGV) do
  for _, entry in ipairs(redis.call('ZRANGEBYLEX', 'hearout:index', '[' .. term, '(' .. term .. '\255')) do
    local id = string.match(entry, '^[^ ]+ [^ ]+ (.*)$')
    if (matched[id] or 0) == at - 1 then
      matched[id] = at
      if at == #ARGV then found[#found + 1] = id end
    end
  end
end
return found
"""
