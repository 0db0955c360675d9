#include "bindings/bindings.h"
#include "text/links.h"
#include "text/ngrams.h"
#include "text/vocabulary.h"

namespace smtnmt {
namespace {

py::tuple to_tuple(const RowBlock& rows) { return py::make_tuple(to_bytes(rows.values), to_bytes(rows.lengths)); }

}  // namespace

void bind_text(py::module_& module) {
  module.attr("MAX_ALIGNED_LENGTH") = kMaxAlignedLength;
  py::class_<Vocabulary>(module, "Vocabulary")
      .def(py::init())
      .def("__len__", &Vocabulary::size)
      .def("encode", [](Vocabulary& words,
                        std::string_view block) { return to_tuple(without_gil([&] { return words.encode(block); })); })
      .def("sort", [](Vocabulary& words) { return to_bytes(without_gil([&] { return words.sort(); })); })
      .def("lines", [](const Vocabulary& words) {
        std::string text;
        for (WordId word = 0; word < words.size(); ++word) text.append(words[word]) += '\n';
        return py::bytes(text);
      });
  module.def("parse_links", [](std::string_view block, std::size_t first, py::object source, py::object target) {
    const Rows source_rows = view_rows(source), target_rows = view_rows(target);
    return to_tuple(without_gil([&] { return parse_link_block(block, first, source_rows, target_rows); }));
  });
  module.def("match_ngrams", [](const Texts& hypotheses, const Texts& references, int order, bool characters,
                                std::size_t threads) {
    return to_bytes(without_gil([&] { return match_ngrams(hypotheses, references, order, characters, threads); }));
  });
}

}  // namespace smtnmt
