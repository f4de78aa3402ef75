"""One archive holds a site's rows, files and secret key, in a form that fits any of its databases and storages."""
