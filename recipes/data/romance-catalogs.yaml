# Software messages that people translated into all five languages, from the gettext catalogs of four wheels.
# pip downloads them once (145 MB). Any other languages that the catalogs have work too.
languages: [es, pt, it, fr, ro]
catalogs: true
