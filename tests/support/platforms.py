"""Stand-ins for the comment platforms, which page and fail as the real ones are documented to."""

import json
import math
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from html import escape
from urllib.parse import parse_qs, urlsplit

from crawling.pages.page import Page
from crawling.platforms.registry import detect_platform
from tests.support.site import Answer, Asked, source_for, story, story_path

SECRET = "s3cr3t-value"
START = datetime(2026, 3, 1, 9, tzinfo=UTC)


@dataclass
class Post:
    id: int
    text: str
    parent: int | None = None
    likes: int = 0
    picked: bool = False
    removed: bool = False
    revision: int = 1
    posted: datetime = START

    @property
    def name(self):
        return f"Reader {self.id % 7}"

    @property
    def html(self):
        return f"<p>{escape(self.text)}</p>"


def posts(count):
    """Every third is a reply, and each time is shared by three, as after an import."""
    return [
        Post(
            1000 + n,
            f"Comment {n}: 1 < 2 & “café”.",
            parent=1000 + n - 1 if n % 3 == 2 else None,
            likes=n % 5,
            picked=n == 4,
            posted=START + timedelta(minutes=n // 3),
        )
        for n in range(count)
    ]


@dataclass
class Fake:
    """Serves one article on `site`, and its comments on `api`."""

    site: object
    api: object
    posts: list = field(default_factory=list)
    # Called with each request for comments. What it returns replaces the true answer.
    meddle: object = None
    secrets = None
    has_votes = has_picks = True

    def __post_init__(self):
        self.path = self.site.publish("ferries")
        self.site[self.path] = story("ferries", body=self.markup())
        self.api["/*" if self.api is not self.site else "/wp-json/*"] = self.serve
        self.api["/robots.txt"] = "User-agent: *\nAllow: /"

    def serve(self, asked):
        return (self.meddle and self.meddle(asked)) or self.answer(asked)

    @property
    def shown(self):
        return [post for post in self.posts if not post.removed]

    def post(self, post_id):
        return next((post for post in self.posts if str(post.id) == str(post_id)), None)

    def settings(self):
        return {}


class Guardian(Fake):
    def markup(self):
        config = {"shortUrlId": "/p/x3j5bc", "discussionApiUrl": f"{self.api.url}/discussion-api"}
        return f'<gu-island props="{escape(json.dumps(config))}"></gu-island>'

    def answer(self, asked):
        query = asked.query
        if "/comment/" in asked.path:
            post = self.post(asked.path.rpartition("/")[2])
            return (
                {"status": "ok", "comment": self.threaded(post, 10**6)} if post else self.error(404)
            )
        if not asked.path.startswith("/discussion-api/discussion/p/x3j5bc"):
            return self.error(404)
        if query.get("displayThreaded") != "false":
            return self.error(400, "DISCUSSION_ONLY_AVAILABLE_IN_LINEAR_FORMAT")
        picks = [post for post in self.shown if post.picked]
        listed = picks if asked.path.endswith("topcomments") else self.listed()
        size, page = min(100, int(query["pageSize"])), int(query["page"])
        pages = math.ceil(len(listed) / size)
        if page > max(1, pages):
            return self.error(400, "INVALID_PAGE_NUMBER")
        comments = [self.record(post) for post in listed[(page - 1) * size : page * size]]
        discussion = {"commentCount": len(self.posts), "comments": comments}
        return {"status": "ok", "currentPage": page, "pages": pages, "discussion": discussion}

    def listed(self):
        return self.posts

    def error(self, status, code=None):
        return Answer({"status": "error", "statusCode": status, "errorCode": code}, status)

    def threaded(self, post, most):
        replies = [Guardian.record(self, reply) for reply in self.posts if reply.parent == post.id]
        counts = {"responses": replies[:most], "metaData": {"responseCount": len(replies)}}
        return Guardian.record(self, post) | counts

    def record(self, post):
        return {
            "id": post.id,
            "body": "A moderator’s notice." if post.removed else post.html,
            "isoDateTime": f"{post.posted:%Y-%m-%dT%H:%M:%SZ}",
            "status": "blocked" if post.removed else "visible",
            "numRecommends": post.likes,
            "isHighlighted": False,
            "userProfile": {"userId": str(post.id % 7), "displayName": post.name},
            **({"responseTo": {"commentId": str(post.parent)}} if post.parent else {}),
        }


class ThreadedGuardian(Guardian):
    """Threads its pages whatever is asked, and cuts every list of replies short."""

    def listed(self):
        return [post for post in self.posts if not post.parent]

    def record(self, post):
        return self.threaded(post, 0)


class Coral(Fake):
    secrets = {"token": SECRET}

    def markup(self):
        call = f"Coral.createStreamEmbed({{id: 'coral_thread', rootURL: '{self.api.url}'}});"
        return f'<div id="coral_thread"></div><script>{call}</script>'

    def answer(self, asked):
        if asked.headers["Authorization"] != f"Bearer {SECRET}":
            return Answer({"error": {"code": "TOKEN_INVALID"}}, 401)
        request = json.loads(asked.body)
        query, variables = request["query"], request["variables"]
        assert "stream(" not in query
        if "viewer" in query:
            return {"data": {"viewer": {"role": "ADMIN"}}}
        if "story(" in query:
            counts = {"totalPublished": len(self.shown)}
            found = {"id": "s1", "isArchiving": False, "commentCounts": counts}
            return {
                "data": {"story": found if variables["url"] == self.site.url + self.path else None}
            }
        if "comments(" in query:
            return {"data": {"comments": self.connection(query, variables["after"])}}
        return self.about_one(query, self.post(variables["id"]), variables)

    def about_one(self, query, post, variables):
        if "mutation" not in query:
            return {"data": {"comment": post and self.node(post)}}
        if post is None:
            return {"errors": [{"extensions": {"code": "COMMENT_NOT_FOUND"}}]}
        name = "unfeatureComment" if "unfeatureComment" in query else "featureComment"
        if name == "featureComment":
            if variables["revision"] != f"r{post.revision}":
                return {"errors": [{"message": "revision id does not match latest revision"}]}
            # Featuring also approves.
            post.removed = False
        post.picked = name == "featureComment"
        return {"data": {name: {"comment": self.node(post)}}}

    def connection(self, query, after):
        assert "first: 50" in query
        if "CREATED_AT_ASC" in query:
            later = [p for p in self.posts if not after or p.posted > datetime.fromisoformat(after)]
            cursor = later[:50][-1].posted.isoformat() if later else None
        else:
            later, cursor = self.posts[int(after or 0) :], int(after or 0) + 50
        info = {"hasNextPage": len(later) > 50, "endCursor": cursor}
        return {"nodes": [self.node(post) for post in later[:50]], "pageInfo": info}

    def node(self, post):
        return {
            "id": str(post.id),
            "body": post.html,
            "createdAt": post.posted.isoformat(),
            "status": "REJECTED" if post.removed else ("NONE", "APPROVED")[post.id % 2],
            "deleted": False,
            "revision": {"id": f"r{post.revision}"},
            "author": {"id": f"u{post.id % 7}", "username": post.name},
            "parent": post.parent and {"id": str(post.parent)},
            "tags": [{"code": "FEATURED"}] * post.picked,
            "actionCounts": {"reaction": {"total": post.likes}},
        }


class WordPress(Fake):
    has_votes = False
    key_is_registered = True

    def markup(self):
        return (
            f'<link rel="https://api.w.org/" href="{self.api.url}/wp-json/">'
            f'<link rel="alternate" href="{self.api.url}/wp-json/wp/v2/posts/12">'
        )

    def answer(self, asked):
        if asked.path != "/wp-json/wp/v2/comments":
            return self.about_one(asked, self.post(asked.path.rpartition("/")[2]))
        size, page = int(asked.query["per_page"]), int(asked.query["page"])
        if size > 100:
            return Answer({"code": "rest_invalid_param"}, 400)
        shown = self.shown if asked.query["post"] == "12" else []
        headers = {"X-WP-Total": len(shown), "X-WP-TotalPages": math.ceil(len(shown) / size)}
        return Answer([*map(self.record, shown[(page - 1) * size : page * size])], 200, headers)

    def about_one(self, asked, post):
        if post is None:
            return Answer({"code": "rest_comment_invalid_id"}, 404)
        if post.removed and "Authorization" not in asked.headers:
            return Answer({"code": "rest_cannot_read"}, 401)
        if asked.method == "POST" and self.key_is_registered:
            post.picked = json.loads(asked.body)["meta"]["editors_pick"]
        return self.record(post)

    def record(self, post):
        return {
            "id": post.id,
            "parent": post.parent or 0,
            "author": 0,
            "author_name": post.name,
            "date_gmt": f"{post.posted:%Y-%m-%dT%H:%M:%S}",
            "content": {"rendered": post.html},
            "status": "trash" if post.removed else "approved",
            "type": "comment",
            "meta": {"editors_pick": post.picked} if self.key_is_registered else [],
        }


class Disqus(Fake):
    secrets = {"secret": SECRET}

    def markup(self):
        script = "var disqus_shortname = 'gazette'; this.page.identifier = '12 ferries';"
        return f'<div id="disqus_thread"></div><script>{script}</script>'

    def settings(self):
        return {"api": f"{self.api.url}/api/3.0"}

    def answer(self, asked):
        query = asked.query
        if query["api_secret"] != SECRET:
            return Answer({"code": 5, "response": f"Invalid key {query['api_secret']}"}, 403)
        if asked.path.endswith("posts/details.json"):
            post = self.post(query["post"])
            unknown = Answer({"code": 2, "response": "Invalid argument, 'post'"}, 400)
            return {"code": 0, "response": self.record(post)} if post else unknown
        assert (query["forum"], query["thread:ident"]) == ("gazette", "12 ferries")
        start, size = (
            int(query.get("cursor", "0:0").partition(":")[0]),
            min(100, int(query["limit"])),
        )
        cursor = {"next": f"{start + size}:0", "hasNext": start + size < len(self.shown)}
        records = [self.record(post) for post in self.shown[start : start + size]]
        return {"code": 0, "cursor": cursor, "response": records}

    def record(self, post):
        return {
            "id": str(post.id),
            "thread": {"id": "9", "posts": len(self.shown)},
            "parent": post.parent,
            "message": post.html,
            "createdAt": f"{post.posted:%Y-%m-%dT%H:%M:%S}",
            "likes": post.likes,
            "dislikes": 0,
            "isApproved": True,
            "isDeleted": post.removed,
            "isSpam": False,
            "isHighlighted": post.picked,
            "author": {"name": post.name, "isAnonymous": True},
        }


class Discourse(Fake):
    has_picks = False

    def markup(self):
        return (
            f"<script>DiscourseEmbed = {{discourseUrl: '{self.api.url}/', topicId: 57}};</script>"
        )

    def answer(self, asked):
        opening = {"id": 1, "post_number": 1, "post_type": 1}
        pinned = {"id": 2, "post_number": 2, "post_type": 3}
        stream = [opening, pinned, *map(self.record, self.shown)]
        if asked.path == "/t/57.json":
            return {
                "post_stream": {"posts": stream[:20], "stream": [post["id"] for post in stream]}
            }
        wanted = parse_qs(urlsplit(asked.target).query)["post_ids[]"][:20]
        return {"post_stream": {"posts": [post for post in stream if str(post["id"]) in wanted]}}

    def record(self, post):
        return {
            "id": post.id,
            "post_number": post.id - 990,
            "post_type": 1,
            "reply_to_post_number": post.parent and post.parent - 990,
            "username": post.name,
            "created_at": post.posted.isoformat(),
            "cooked": post.html,
            "actions_summary": [{"id": 2, "count": post.likes}] * bool(post.likes),
        }


class Microdata(Fake):
    has_picks = False
    size = 90

    def __post_init__(self):
        self.api = self.site
        self.path = self.site.publish("ferries")
        self.site[story_path("ferries")] = self.serve

    def answer(self, asked):
        page = int(asked.query.get("page", 1))
        more = f'<a rel="next" href="?page={page + 1}">More</a>' * (
            page * self.size < len(self.shown)
        )
        comments = self.comments(self.shown[(page - 1) * self.size : page * self.size])
        canonical = f'<link rel="canonical" href="{self.path}">'
        return story("ferries", canonical, f'<div id="comments">{comments}{more}</div>')

    def comments(self, shown):
        return "".join(
            f'<div id="comment-{post.id}" itemscope itemtype="http://schema.org/Comment">'
            f'<p itemprop="author" itemscope><span itemprop="name">{post.name}</span> says</p>'
            f'<time itemprop="dateCreated" datetime="{post.posted.isoformat()}">an hour ago</time>'
            + (f'<link itemprop="parentItem" href="#comment-{post.parent}">' if post.parent else "")
            + f'<div itemprop="text">{post.html}</div>'
            f'<button itemprop="upvoteCount">{post.likes} likes</button></div>'
            for post in shown
        )


class JsonLd(Microdata):
    def comments(self, shown):
        people = [{"@id": f"#u{post.id}", "@type": "Person", "name": post.name} for post in shown]
        comments = [
            {
                "@type": "Comment",
                "@id": f"{self.path}#comment-{post.id}",
                "text": post.html,
                "author": {"@id": f"#u{post.id}"},
                "datePublished": post.posted.isoformat(),
                "upvoteCount": post.likes,
                "parentItem": {"@id": f"#comment-{post.parent}" if post.parent else "#article"},
            }
            for post in shown
        ]
        graph = [{"@type": "NewsArticle", "@id": "#article"}, *people, *comments]
        return f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'


class Selectors(Microdata):
    def settings(self):
        names = {"comment": ".say", "text": ".words", "name": "b", "posted": "abbr", "up": ".n"}
        return names | {"next": "#comments > a"}

    def comments(self, shown):
        def nested(post):
            replies = "".join(nested(reply) for reply in shown if reply.parent == post.id)
            return (
                f'<div class="say" data-id="{post.id}">{replies}<b>{post.name}</b>'
                f'<abbr title="{post.posted:%Y/%m/%d %H:%M}">today</abbr>'
                f'<div class="words">{post.html}</div><i class="n">+{post.likes}</i></div>'
            )

        present = {post.id for post in shown}
        return "".join(nested(post) for post in shown if post.parent not in present)


FAKES = {
    "guardian": [Guardian, ThreadedGuardian],
    "coral": [Coral],
    "disqus": [Disqus],
    "discourse": [Discourse],
    "wordpress": [WordPress],
    "page": [Microdata, JsonLd, Selectors],
}


def source_on(fake, **fields):
    """Set up as an admin would: what the page gives away, and then what it cannot."""
    name = next(name for name, fakes in FAKES.items() if type(fake) in fakes)
    html = fake.site.answer(Asked("GET", fake.path, {}, b"", 0)).body
    detected = detect_platform(Page(fake.site.url + fake.path, html.encode()))
    assert detected is None if type(fake) is Selectors else detected[0] == name
    settings = (detected[1] if detected else {}) | fake.settings()
    defaults = {"ours": True, "secrets": fake.secrets or {}, "first_depth": 1, "later_depth": 1}
    return source_for(fake.site, platform=name, platform_settings=settings, **defaults | fields)
