#include "roughcut/search/work_queue.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_waiting_rules = std::size_t{1} << 21;

}  // namespace

void WorkQueue::offer(Task task) {
  const std::scoped_lock lock(mutex_);
  offered_.emplace(task.path, std::move(task));
  hungry_ = false;
  changed_.notify_all();
}

bool WorkQueue::is_next(const Path& path) const {
  return (outputs_.empty() || path <= outputs_.begin()->first) &&
         (offered_.empty() || path <= offered_.begin()->first);
}

std::optional<WorkQueue::Task> WorkQueue::take() {
  std::unique_lock lock(mutex_);
  ++idle_;
  while (true) {
    if (stopped_ || (offered_.empty() && running_ == 0)) return std::nullopt;
    if (offered_.empty()) {
      hungry_ = true;
    } else if (waiting_rules_ <= most_waiting_rules || is_next(offered_.begin()->first)) {
      break;
    }
    changed_.wait(lock);
  }
  --idle_;
  ++running_;

  auto siblings = offered_.extract(offered_.begin());
  Task task = siblings.mapped();
  if (++siblings.mapped().path.back() < task.end) {
    ++siblings.key().back();
    offered_.insert(std::move(siblings));
  }
  if (idle_ > 0 && offered_.empty()) hungry_ = true;
  if (in_order_) outputs_[task.path];
  return task;
}

void WorkQueue::submit(const Path& path, RuleList& rules, bool finished) {
  std::unique_lock lock(mutex_);
  if (in_order_) {
    Output& output = outputs_[path];
    waiting_rules_ += rules.size();
    if (!rules.empty()) output.batches.push_back(rules);
    output.finished = finished;
    if (finished && output.batches.empty()) outputs_.erase(path);
    if (!delivering_) deliver(lock);
  } else if (!rules.empty() && !stopped_ && !sink_(rules)) {
    stopped_ = true;
  }
  rules.clear();
  if (finished) --running_;
  changed_.notify_all();
  changed_.wait(lock, [&] {
    return finished || stopped_ || waiting_rules_ <= most_waiting_rules ||
           (!delivering_ && is_next(path));
  });
}

void WorkQueue::deliver(std::unique_lock<std::mutex>& lock) {
  delivering_ = true;
  while (!stopped_ && !outputs_.empty() && is_next(outputs_.begin()->first)) {
    Output& output = outputs_.begin()->second;
    if (output.batches.empty()) {
      if (!output.finished) break;
      outputs_.erase(outputs_.begin());
      continue;
    }
    const RuleList batch = std::move(output.batches.front());
    output.batches.pop_front();
    lock.unlock();
    const bool wants_more = sink_(batch);
    lock.lock();
    waiting_rules_ -= batch.size();
    if (!wants_more) stopped_ = true;
    changed_.notify_all();
  }
  delivering_ = false;
}

void WorkQueue::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  changed_.notify_all();
}

}  // namespace roughcut
