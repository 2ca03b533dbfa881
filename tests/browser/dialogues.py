"""Plain, model-written dialogue that any good model reads the same way."""

MARKUP = """<img src=x onerror="document.title='run'"><b>bold</b> &amp; "q" </p>"""

MEETING = [
    ("Mina", "Morning everyone, thanks for coming."),
    ("Ravi", "Morning."),
    ("Mina", "We need to decide when to launch the new website. Which day should it be?"),
    ("Ravi", "I propose that we launch the new website on Friday."),
    ("Jo", "Yes, I agree. Friday is good."),
    ("Mina", "Agreed. That's decided, we launch on Friday."),
    ("Mina", "Jo, can you send the announcement by Thursday?"),
    ("Jo", "Yes, I'll send the announcement by Thursday."),
    ("Ravi", "The coffee machine is working again, by the way."),
    ("Mina", "Lovely. See you all next week."),
]

GERMAN = [
    ("Anke", "Guten Morgen zusammen, wir müssen heute über den Umzug des Lagers sprechen."),
    ("Bernd", "Ich schlage vor, dass wir erst nächsten Monat umziehen, weil die Regale noch fehlen."),
    ("Anke", "Einverstanden, dann machen wir das so. Wer kümmert sich um die Spedition?"),
    ("Bernd", "Das übernehme ich gerne, ich rufe dort morgen früh an und frage nach einem Angebot."),
    ("Anke", "Vielen Dank. Außerdem brauchen wir noch zwei zusätzliche Helfer für das Wochenende."),
]

GOOD_CHAT = [
    ("customer", "Hi, I can't log in to my account. It says my password is wrong."),
    ("helpdesk", "I can help. I've sent a reset link to your email. Please open it and set a new password."),
    ("customer", "That worked, I'm in now. Thank you so much!"),
    ("helpdesk", "You're welcome. Have a lovely day!"),
]

FRIENDLY_START = [
    ("customer", "Hello! I have a quick question about my order, if that's all right."),
    ("helpdesk", "Of course, I'm happy to help. What would you like to know?"),
]

SOURING = [
    ("customer", "My order still hasn't arrived and it was due last week. Where is it?"),
    ("helpdesk", "Please wait a few more days."),
    ("customer", "You told me that last time. Nothing has come. Can you actually check?"),
    ("helpdesk", "Sorry, there is nothing I can do about it."),
    ("customer", "This is useless. You haven't helped me at all. I'm furious."),
    ("helpdesk", "I can't help with that. Please read our FAQ."),
    ("customer", "Terrible service. I still have no order and no answer. I'm never buying from you again."),
]

RECOVERY = [
    ("helpdesk", "I'm the supervisor, and I'm very sorry. I found your parcel, and it will arrive by 5."),
    ("customer", "Oh, that's good news, thank you. Can I track it?"),
    ("helpdesk", "Yes, I've emailed you the tracking link, and I've refunded the delivery charge in full."),
    ("customer", "The link works and the refund is there. The parcel has just arrived! Thank you so much."),
    ("helpdesk", "Wonderful, I'm glad it's all sorted. Is there anything else I can do?"),
    ("customer", "No, that's perfect, it's all solved. You've been brilliant, I'm very happy. Thanks again!"),
]
