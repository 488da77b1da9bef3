from django.dispatch import Signal

# Sent with `article_ids`, inside the transaction that changed those articles or their comments.
threads_changed = Signal()
