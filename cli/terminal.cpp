#include "terminal.hpp"

#include <fmt/format.h>
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <ranges>
#include <system_error>

#include "roughcut/files/escape.hpp"
#include "roughcut/job/errors.hpp"

namespace roughcut::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view erase_line = "\r\x1b[K";

std::mutex screen;
std::atomic<bool> progress_shown = false;
std::atomic<Job*> watched_job = nullptr;
std::atomic<int> interrupt_signal = SIGINT;

// Safe in a signal handler.
void erase_progress() {
  if (progress_shown.exchange(false)) {
    [[maybe_unused]] const auto written =
        write(STDERR_FILENO, erase_line.data(), erase_line.size());
  }
}

std::string progress_line(const Progress& progress, std::chrono::seconds elapsed) {
  constexpr int width = 20;
  std::string line = fmt::format("{}{}", erase_line, for_terminal(progress.stage));
  if (progress.share_done >= 0) {
    const double share = std::min(progress.share_done, 1.0);
    line += fmt::format(" [{:{}}] {:.0f}%", std::string(static_cast<int>(share * width), '='),
                        width, 100 * share);
  }
  return line + fmt::format(" {} s", elapsed.count());
}

void show_progress(const std::stop_token& stop, const Job* job) {
  const auto start = std::chrono::steady_clock::now();
  std::condition_variable_any stopped;
  std::unique_lock lock(screen);
  for (auto pause = 500ms;
       !stopped.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); }); pause = 100ms) {
    const auto elapsed = std::chrono::steady_clock::now() - start;
    progress_shown = true;
    std::fputs(progress_line(job->progress(), floor<std::chrono::seconds>(elapsed)).c_str(),
               stderr);
  }
  erase_progress();
}

// The job gets half a second to stop by itself and tidy up; a blocked read would never notice.
void on_interrupt(int signal) {
  interrupt_signal = signal;
  Job* const job = watched_job.exchange(nullptr);
  if (job == nullptr) die_of_interrupt();
  job->cancel();
  std::signal(SIGALRM, [](int) { die_of_interrupt(); });
  const itimerval grace{.it_interval = {}, .it_value = {.tv_sec = 0, .tv_usec = 500'000}};
  setitimer(ITIMER_REAL, &grace, nullptr);
}

}  // namespace

void print(std::string_view text) {
  static const bool shares_screen = isatty(STDOUT_FILENO) != 0;
  std::unique_lock lock(screen, std::defer_lock);
  std::string shown;
  if (shares_screen) {
    text = shown = lines_for_terminal(text);
    lock.lock();
    erase_progress();
  }
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void tell(std::string_view message) {
  std::string text = "roughcut: ";
  for (const auto line : std::views::split(message, '\n')) {
    text += for_terminal({line.begin(), line.end()}) + '\n';
  }
  const std::scoped_lock lock(screen);
  erase_progress();
  std::fputs(text.c_str(), stderr);
}

Watch::Watch(Job& job) {
  watched_job = &job;
  for (const int signal : {SIGINT, SIGTERM}) {
    // A shell starts background jobs with Ctrl-C ignored, and they should stay so.
    if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  if (isatty(STDERR_FILENO) != 0) display_ = std::jthread(show_progress, &job);
}

Watch::~Watch() {
  watched_job = nullptr;
}

void die_of_interrupt() {
  erase_progress();
  std::signal(interrupt_signal, SIG_DFL);
  sigset_t blocked;
  sigfillset(&blocked);
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  std::raise(interrupt_signal);
  _exit(128 + interrupt_signal);
}

}  // namespace roughcut::cli
