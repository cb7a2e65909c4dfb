#include "call.hpp"

#include <chrono>
#include <future>

namespace roughcut::python {
namespace {

bool finishes_soon(const std::future<void>& work) {
  const nb::gil_scoped_release others_may_run;
  return work.wait_for(std::chrono::milliseconds(100)) == std::future_status::ready;
}

}  // namespace

Call::Call(const Settings& limits, nb::callable watch)
    : watch_(std::move(watch)), job_(filled<JobOptions>(limits), [this](std::string_view text) {
        notices_.emplace_back(text);
      }) {}

void Call::run_apart(const std::function<void()>& work) {
  std::future<void> running = std::async(std::launch::async, work);
  try {
    while (!finishes_soon(running)) {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      const Progress progress = job_.progress();
      watch_(progress.stage, progress.share_done);
    }
  } catch (const nb::python_error&) {
    job_.cancel();
    while (!finishes_soon(running)) {
    }
    throw;
  }
  running.get();
}

}  // namespace roughcut::python
