#pragma once

#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "options.hpp"
#include "roughcut/job/job.hpp"
#include "roughcut/present/format.hpp"
#include "roughcut/taxonomy/dataset.hpp"

namespace roughcut::python {

/// A job that Python started. The work runs on another thread with the GIL released, while the
/// caller's thread looks out for Ctrl-C and reports progress.
class Call {
 public:
  /// `watch(stage, share_done)` is called ten times a second. If it raises, the job stops.
  Call(const Settings& limits, nb::callable watch);

  /// Returns `work(job)`, which must touch no Python object.
  template <typename Work>
  auto run(Work work) {
    std::optional<std::invoke_result_t<Work, Job&>> result;
    run_apart([&] { result.emplace(work(job_)); });
    return std::move(*result);
  }

  /// For work that calls back into Python, and so stays on the caller's thread.
  Job& job() { return job_; }

  [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

 private:
  void run_apart(const std::function<void()>& work);

  nb::callable watch_;
  std::vector<std::string> notices_;
  Job job_;
};

/// Adds the function `name(data, settings, call)`, which returns `work(data, options, job)`.
template <typename Struct>
void bind_job(nb::module_& module, const char* name, auto work) {
  publish<Struct>(module, name);
  module.def(name, [work](const Dataset& data, const Settings& settings, Call& call) {
    const auto options = filled<Struct>(settings);
    return call.run([&](Job& job) { return work(data, options, job); });
  });
}

/// The method `render(format, call)` of a result, which returns `text_of(result, format)`.
template <typename Result>
auto renderer(auto text_of) {
  return [text_of](const Result& result, Format format, Call& call) {
    return call.run([&](Job&) { return text_of(result, format); });
  };
}

/// The same, from `write_result(result, format, write, job)`.
template <typename Result>
auto piecewise_renderer(auto write_result) {
  return [write_result](const Result& result, Format format, Call& call) {
    return call.run([&](Job& job) {
      std::string text;
      write_result(result, format, [&](std::string_view piece) { text += piece; }, job);
      return text;
    });
  };
}

/// For work that can take a second, but needs no job.
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// A vector's elements, for `numpy.frombuffer`.
nb::bytes bytes_of(const auto& values) {
  return nb::bytes(values.data(), values.size() * sizeof values[0]);
}

}  // namespace roughcut::python
