from django.dispatch import Signal

# Sent with `article_id`, inside the transaction that saved its new scores.
thread_scored = Signal()
