"""Reads what a site sends. Nothing here fetches anything or touches the database."""

import warnings

# Importing trafilatura prints this about its downloader, which IICON does not use.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")
