"""The metrics that only a server has. No label holds a team, a token or a conversation."""

from prometheus_client import Counter, Gauge, Histogram

REQUESTS = Histogram(
    "hearout_http_request_seconds",
    "Time to answer a request.",
    ["method", "route", "status"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30),
)
MESSAGES = Counter("hearout_messages_accepted", "Messages that this server has acknowledged.")
CATCH_UPS = Counter("hearout_viewer_catch_ups", "Times that a viewer was served from the store.")
OPEN = Gauge("hearout_open_conversations", "Conversations that have not ended.")
