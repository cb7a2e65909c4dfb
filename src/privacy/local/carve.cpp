#include "roughcut/privacy/local/carve.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>

#include "roughcut/privacy/local/region.hpp"

namespace roughcut::local {
namespace {

class Carver {
 public:
  Carver(Region& region, std::size_t window)
      : region_(region), limits_(region.limits()), window_(window), free_(region.pieces()) {
    std::iota(free_.begin(), free_.end(), 0);
    // Seeds come from the back. Marked pieces go first, while there are others to dilute them.
    std::ranges::stable_partition(
        free_, [&](Piece piece) { return region.load(piece).marks_each.empty(); });
  }

  [[nodiscard]] bool done() const { return free_.empty(); }

  void carve_one(Job& job) {
    slot_ = region_.empty_slot();
    take(free_.size() - 1);
    for (std::size_t steps = 1; !done(); ++steps) {
      if (steps % 64 == 0) job.check_all_but_time();
      if (!region_.safe(slot_)) {
        take(cheapest_to_complete());
      } else if (!region_.safe(rest)) {
        take(cheapest_to_relieve_the_rest());
      } else {
        return;
      }
    }
  }

 private:
  static constexpr Slot rest = 0;

  void take(std::size_t place) {
    region_.move(free_[place], slot_);
    free_.erase(free_.begin() + static_cast<std::ptrdiff_t>(place));
  }

  /// Prefers a piece that does not raise the size that the group needs.
  std::size_t cheapest_to_complete() {
    const Tally& tally = region_.tally(slot_);
    Count rows = limits_.k;
    Count people = limits_.k;
    for (const Mark& mark : tally.marks) {
      rows = std::max(rows, limits_.size_for(mark.rows));
      people = std::max(people, limits_.size_for(mark.people));
    }
    return cheapest([&](const Load& load) {
      return std::ranges::all_of(load.marks_each, [&](const Mark& each) {
        Mark mark = tally.mark(each.decision);
        mark.rows += each.rows * load.copies;
        mark.people += load.copies;
        return limits_.within_bound(mark, std::max(rows, tally.rows + load.rows()),
                                    std::max(people, tally.people + load.copies));
      });
    });
  }

  std::size_t cheapest_to_relieve_the_rest() {
    const Tally& tally = region_.tally(rest);
    const auto excess = std::ranges::find_if(tally.marks, [&](const Mark& mark) {
      return !limits_.within_bound(mark, tally.rows, tally.people);
    });
    if (excess == tally.marks.end()) return free_.size() - 1;
    return cheapest([&](const Load& load) { return load.mark(excess->decision).people > 0; });
  }

  /// The place of the cheapest piece that is wanted, or if none is, of any.
  template <typename Wanted>
  std::size_t cheapest(const Wanted& wanted) {
    for (std::size_t end = free_.size(); end > 0;) {
      const std::size_t begin = end - std::min(end, window_);
      gains_.resize(end - begin);
      region_.gains_with(slot_, std::span(free_).subspan(begin, end - begin), gains_.data());
      std::optional<std::size_t> best;
      Gain most = std::numeric_limits<Gain>::min();
      for (std::size_t place = begin; place < end; ++place) {
        const Gain gain = gains_[place - begin] - region_.gain_alone(free_[place]);
        if (gain <= most || !wanted(region_.load(free_[place]))) continue;
        most = gain;
        best = place;
      }
      if (best) return *best;
      // Skips, without pricing them, the pieces that are not wanted.
      end = begin;
      while (end > 0 && !wanted(region_.load(free_[end - 1]))) --end;
    }
    return free_.size() - 1;
  }

  Region& region_;
  Limits limits_;
  std::size_t window_;
  std::vector<Piece> free_;
  std::vector<Gain> gains_;
  Slot slot_ = 0;
};

}  // namespace

Groups carve(const Units& units, const Group& block, std::size_t window, Job& job) {
  if (job.out_of_time() || !Region::fits(units, {&block, 1})) return {block};
  Region region(units, {&block, 1});
  for (Carver carver(region, window); !carver.done() && !job.out_of_time();) {
    job.check_all_but_time();
    carver.carve_one(job);
  }
  return region.groups();
}

}  // namespace roughcut::local
