# What the recipes for Chen and Avgustinova (WMT 2019) share: the data, the text settings and the published figures.

data: ../data/cs-pl-catalogs.yaml
seed: 1

text:
  truecase: true
  max_tokens: 100

paper:
  name: Chen and Avgustinova 2019
  data: wmt19-cs-pl
  pair: [cs, pl]
  bleu:
    pbsmt: {devtest: "11.58", test: "9.62"}
    pbsmt-bpe: {devtest: "12.21", test: "7.90"}
    pbsmt-replacement: {devtest: "11.53", test: "5.31*"}
    pbsmt-bpe-replacement: {devtest: "11.89", test: "6.71*"}
    rnn: {devtest: "9.56"}
    transformer: {devtest: "13.46", test: "11.54"}
    transformer-replacement: {devtest: "13.33", test: "11.25*"}
    phoneme: {test: "4.90"}
    phoneme-reranked: {test: "5.88"}
  expansion: {acquis: "119.23", europarl: "118.09", wikititles: "238.96", mono/news2018: "145.81"}
  expansion_table: Table 3, subwords
  note: "* Tuned on only part of the dev set."
