"""Words that the remote-control meetings' decisions are about.

The paper's list of 115 is unpublished. This one is model-labelled, in the same way: by reading the words of
every labelled utterance, before any system was run.
"""

_BY_THEME = {
    "product": "remote control controls controller device devices tv television teletext channel volume mute",
    "power": "energy power solar kinetic battery batteries rechargeable recharger charger dynamos cell cells"
    " lithium fuel backup standby",
    "materials": "rubber wood wooden plastic plastics latex titanium material materials spongy"
    " squishy coating lamination",
    "case": "case cases casing casings cover covers plate plates shape shapes shaped curved curve flat grips"
    " thickness interchangeable",
    "looks": "colour colours yellow green olive white logo fruit banana vegetable vegetables"
    " fashion fashions",
    "controls": "button buttons keys scroll scrolling wheel spinning sliders touch mouse menu menus"
    " submenus interface interfaces graphical functions settings",
    "display": "screen lcd lcds display light lights lighting glow illuminate illumination brightness bulb",
    "electronics": "chip chips electronics print component voice speech recognition speaker audio mono stereo"
    " video locator tracker homing paging beeping",
    "market": "euros market elderly pensioners demographic",
}
TOPIC_WORDS = frozenset(" ".join(_BY_THEME.values()).split())
