#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "roughcut/search/search.hpp"

namespace roughcut {

struct SharedBranch;

/// Hands out subtrees to threads, and passes their rules to the sink in the order in which one
/// thread would have found them. Threads always take the earliest subtree, so few rules wait.
class WorkQueue {
 public:
  /// A place in the tree: the conclusion, and then the child taken at each level.
  using Path = std::vector<std::uint32_t>;

  /// The subtrees from `path` to before its sibling `end`.
  struct Task {
    Path path;
    std::size_t end = 0;
    std::shared_ptr<const SharedBranch> parent;  ///< Null for a conclusion's root.
  };

  /// Unless `in_order`, rules are passed on as they come.
  WorkQueue(const RuleSink& sink, bool in_order) : sink_(sink), in_order_(in_order) {}

  void offer(Task task);
  /// Waits for one subtree to search; nothing when the search is over.
  std::optional<Task> take();
  /// Takes the rules found so far in the subtree at `path`. It waits if too many are waiting.
  void submit(const Path& path, RuleList& rules, bool finished);
  void stop();

  [[nodiscard]] bool stopped() const { return stopped_.load(std::memory_order_relaxed); }
  /// A thread has nothing to do.
  [[nodiscard]] bool hungry() const { return hungry_.load(std::memory_order_relaxed); }

 private:
  struct Output {
    std::deque<RuleList> batches;
    bool finished = false;
  };

  [[nodiscard]] bool is_next(const Path& path) const;
  void deliver(std::unique_lock<std::mutex>& lock);

  const RuleSink& sink_;
  const bool in_order_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Path, Task> offered_;
  std::map<Path, Output> outputs_;
  std::size_t running_ = 0;
  std::size_t idle_ = 0;
  std::size_t waiting_rules_ = 0;
  bool delivering_ = false;

  // Read at every node, so kept away from the fields that change.
  alignas(64) std::atomic<bool> hungry_ = false;
  std::atomic<bool> stopped_ = false;
};

}  // namespace roughcut
