from django.dispatch import Signal

# Sent with `article_id`, inside the transaction that saved its new scores.
thread_scored = Signal()

# Sent with `kinds`, inside the transaction that changed which models are in use.
lineup_changed = Signal()
