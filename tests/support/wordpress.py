"""Debian's WordPress on loopback, with its own MariaDB and invented content."""

import getpass
import json
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.needs import CHECKOUT, missing, program
from tests.support.servers import free_port, is_listening, wait_until
from tests.support.site import story_text

PACKAGE = Path("/usr/share/wordpress")
CONFIG = """<?php
define('DB_NAME', 'test'); define('DB_USER', 'root'); define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:%s'); define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '%s'); define('WP_SITEURL', WP_HOME); define('WP_ENVIRONMENT_TYPE', 'local');
define('WP_HTTP_BLOCK_EXTERNAL', true); define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
require_once __DIR__ . '/wp-settings.php';
"""
INSTALL = """
function wp_new_blog_notification() {}
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('The Fictional Gazette', 'admin', 'admin@gazette.example', true);
update_option('permalink_structure', '/%year%/%monthnum%/%postname%/');
delete_option('rewrite_rules');
update_option('show_avatars', 0);
wp_delete_post(1, true); wp_delete_post(2, true);
"""
FILL = """
foreach ($data as $name => $paragraphs) {
    $post = wp_insert_post(['post_title' => "The story of $name", 'post_author' => 1,
        'post_content' => implode("\n\n", $paragraphs),
        'post_status' => $name == 'draft' ? 'draft' : 'publish']);
    for ($n = 0; $n < ($name == 'ferries' ? 130 : 4); $n++) {
        $last = wp_insert_comment(['comment_post_ID' => $post, 'comment_author' => "Reader $n",
            'comment_author_email' => "r$n@mail.example", 'comment_approved' => $n == 3 ? 0 : 1,
            'comment_parent' => $n % 3 == 2 ? $last : 0,
            'comment_content' => "Comment $n on the $name & more.\n\nA second paragraph."]);
    }
}
"""


class WordPress:
    def __init__(self, folder, url):
        self.folder, self.url = folder, url

    def php(self, code, data=None, first=""):
        """Runs code inside WordPress, with `data` as $data, and returns what it prints."""
        script = f"<?php {first} $data = json_decode($argv[1], true); require 'wp-load.php'; {code}"
        command = ["php", "-d", "display_errors=stderr", "--", json.dumps(data)]
        done = subprocess.run(
            command, input=script, cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def register_pick_key(self):
        """With the very plug-in that the manual gives."""
        manual = (CHECKOUT / "docs/publishing.md").read_text()
        (self.folder / "wp-content/mu-plugins").mkdir(exist_ok=True)
        plugin = manual.split("```php\n")[1].split("```")[0]
        (self.folder / "wp-content/mu-plugins/picks.php").write_text(plugin)


@pytest.fixture
def wordpress(tmp_path_factory):
    if not PACKAGE.exists():
        missing("Debian's wordpress is not installed")
    php, server = program("php"), program("mariadbd", also_in=["/usr/sbin"])
    folder, port = tmp_path_factory.mktemp("wordpress"), free_port()
    site, socket = WordPress(folder / "site", f"http://127.0.0.1:{port}"), folder / "socket"
    subprocess.run(["cp", "-rL", PACKAGE, site.folder], stderr=subprocess.DEVNULL)
    (site.folder / "wp-config.php").write_text(CONFIG % (socket, site.url))
    shutil.rmtree(site.folder / "wp-content/plugins")
    own = ["--no-defaults", f"--datadir={folder / 'data'}", f"--user={getpass.getuser()}"]
    subprocess.run([program("mariadb-install-db"), *own], check=True, capture_output=True)
    with ExitStack() as running:
        for command in (
            [server, *own, f"--socket={socket}", "--skip-networking", "--skip-grant-tables"],
            [php, "-d", "opcache.enable=0", "-S", f"127.0.0.1:{port}", "-t", site.folder],
        ):
            process = running.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
        wait_until(lambda: socket.exists() and is_listening(port))
        site.php(INSTALL, first="define('WP_INSTALLING', true);")
        site.php(FILL, {name: story_text(name) for name in ("ferries", "schools", "draft")})
        yield site
