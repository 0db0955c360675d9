# What the recipes for Friedland, Zeltser and Levy share: the data, the subsets, and the paper's tables.

data: ../data/romance-catalogs.yaml
seed: 1

curves:
  percent: [20, 30, 40, 50, 60, 70, 80, 90, 100]
  intelligibility:
    written: ../data/romance/written.csv
    spoken: ../data/romance/spoken.csv
  without_source: ro
  paper_areas: ../data/romance/paper-areas.csv
  paper_prints: {written: "0.539", spoken: "0.224", spoken without ro: "0.585"}
