# The data of Chen and Avgustinova (WMT 2019): the Czech-Polish part of the task on similar languages.
#
# The four corpora are downloaded on first use. The dev and test sets are not in mtdata: get them from the task's page,
# https://www.statmt.org/wmt19/similar.html, and put them in wmt19/ beside this file, or copy this file and change the
# paths. Plain text and SGM both work.
name: wmt19-cs-pl
source: cs
target: pl
train:
  europarl: {mtdata: Statmt-europarl-9-ces-pol}
  wikititles: {mtdata: Statmt-wiki_titles-1-ces-pol}
  acquis: {mtdata: OPUS-jrc_acquis-v3.0-ces-pol}
mono:
  news2018: {mtdata: Statmt-news_crawl-2018-pol}
dev:
  source: wmt19/dev.cs  # From the task's page: see the top of this file.
  target: wmt19/dev.pl
test:
  test:
    source: wmt19/test.cs
    target: wmt19/test.pl
