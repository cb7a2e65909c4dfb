#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>

#include "roughcut/job/job.hpp"

namespace roughcut::local {

/// A step's share of the time limit. Steps count their work; one that falls behind the clock skips
/// ahead in its schedule, so that it ends in time with a finished result.
class Deadline {
 public:
  /// All the time that the job has left. `hurried` is set if a step skips any work.
  Deadline(const Job& job, std::atomic<bool>& hurried)
      : job_(&job), hurried_(&hurried), whole_(job.seconds_left()) {}

  /// From now, for this share of the time that remains.
  [[nodiscard]] Deadline share(double share) const {
    Deadline next = *this;
    if (std::isinf(left_at_start_)) return next;
    next.left_at_start_ = job_->seconds_left();
    next.left_at_end_ = std::lerp(next.left_at_start_, left_at_end_, std::min(share, 1.0));
    return next;
  }

  /// How far a step must be in its schedule, from 0 to 1, if its work has taken it to `done`.
  [[nodiscard]] double progress(double done) const {
    if (std::isinf(left_at_start_) || done >= 1) return std::min(done, 1.0);
    // The first tenth is free, for what a step does before it counts any work.
    constexpr double grace = 0.1;
    const double due = (std::min(spent(), 1.0) - grace) / (1 - grace);
    return hurries(due > done) ? due : done;
  }

  /// Whether there is time to do what was done since the start, that many times over.
  [[nodiscard]] bool allows(double times) const { return !hurries((times + 1) * spent() > 1); }
  [[nodiscard]] bool passed() const { return hurries(spent() >= 1); }
  [[nodiscard]] bool has_hurried() const { return *hurried_; }

 private:
  /// Of its own time. Shares are only guesses, so a step must be far behind to be the first
  /// that hurries, while half of the whole time is left.
  [[nodiscard]] double spent() const {
    if (std::isinf(left_at_start_)) return 0;
    const double left = job_->seconds_left();
    if (left <= 0 || left_at_start_ <= left_at_end_) return 1;
    const double patience = !*hurried_ && left > whole_ / 2 ? 2.5 : 1;
    return (left_at_start_ - left) / (left_at_start_ - left_at_end_) / patience;
  }
  [[nodiscard]] bool hurries(bool is_behind) const {
    if (is_behind) *hurried_ = true;
    return is_behind;
  }

  const Job* job_;
  std::atomic<bool>* hurried_;
  double whole_;
  double left_at_start_ = whole_;
  double left_at_end_ = 0;
};

}  // namespace roughcut::local
