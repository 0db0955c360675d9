# The data of Friedland, Zeltser and Levy: TED talks of IWSLT'14, joined on their English sentences.
#
# Download the 2014-01 release from WIT3 by hand and put it beside this file, or copy this file and change the path.
# The paper names no dev or test set. Ours are dev2010, and tst2010 to tst2012 together.
name: iwslt14-romance
languages: [es, pt, it, fr, ro]
iwslt: 2014-01.tgz  # From WIT3: see the top of this file.
