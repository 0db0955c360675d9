#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace smtnmt {

// A translation of one word that is not from the table.
struct Offer {
  std::string text;           // Tokens with single spaces between them.
  std::vector<float> scores;  // All features before distortion: see Model.
};

// A word's offers join the table's translations. An unknown word that has some is not passed through.
struct WordOffers {
  std::vector<Offer> list;
};

using Offers = std::map<std::string, std::shared_ptr<WordOffers>, std::less<>>;

// What comes with a batch of lines.
struct Hints {
  Offers offers;
  std::set<std::string, std::less<>> walls;  // Words that no jump may cross or land on.
};

}  // namespace smtnmt
