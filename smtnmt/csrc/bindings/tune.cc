#include "bindings/bindings.h"
#include "tune/expectation.h"
#include "tune/line_search.h"

namespace smtnmt {

void bind_tune(py::module_& module) {
  py::class_<Pool>(module, "Pool")
      .def(py::init<const std::vector<std::string>&, std::size_t, std::string, bool>())
      .def_property_readonly("reference_length", &Pool::reference_length)
      .def_property_readonly("reference_characters", &Pool::reference_characters)
      .def(
          "merge",
          [](Pool& pool, const NBestLists& nbest, std::size_t threads) {
            const Pool::Merge merge = pool.merge(nbest, threads);
            return std::pair(merge.added, merge.bleu);
          },
          ReleaseGil());
  py::class_<LineSearch>(module, "LineSearch")
      .def(py::init<const Pool&, const std::vector<float>&>(), py::keep_alive<1, 2>(), ReleaseGil())
      .def(
          "best_step",
          [](LineSearch& search, const std::vector<float>& direction) {
            const LineSearch::Result result = search.best_step(direction);
            return std::pair(result.step, result.bleu);
          },
          ReleaseGil())
      .def("move", &LineSearch::move, ReleaseGil());
  py::class_<Expectation>(module, "Expectation")
      .def(py::init<const Pool&, std::size_t>(), py::keep_alive<1, 2>())
      .def("counts", &Expectation::counts, ReleaseGil())
      .def("gradient", &Expectation::gradient, ReleaseGil());
}

}  // namespace smtnmt
