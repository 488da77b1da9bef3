from django.dispatch import Signal

# Sent with `article_ids`, inside the transaction that changed those articles or their comments.
# `in_bulk=True` says that nobody is waiting on any one of them.
threads_changed = Signal()

# Sent before an article is folded into another, with `kept`, `dropped`, and `twins`: the kept
# article's comment id for each id of a comment that both have.
articles_merging = Signal()

# Sent with `source` when an admin has saved it.
source_changed = Signal()

# Sent inside the transaction that records an erasure.
erasure_asked = Signal()

# Sent with `article` and its `comments`, inside the transaction that blanked them.
comments_erased = Signal()

# Sent with `marks` once every stored comment of theirs is blank, for copies kept elsewhere.
people_erased = Signal()
