#include "roughcut/model/learners/draft_list.hpp"

namespace roughcut::learners {

std::vector<Slots> right_from_each_place(const Sample& sample, const DraftList& list) {
  const auto decide = [&](Slots& right, const Slots& slots, Code label) {
    remove_slots(right, slots);
    const std::size_t end = sample.end_of(label);
    for (std::size_t word = sample.begin_of(label); word < end; ++word) right[word] |= slots[word];
  };
  std::vector<Slots> right(list.rules.size() + 1);
  right.back().resize(sample.words());
  decide(right.back(), sample.filled(), list.fallback);
  for (std::size_t place = list.rules.size(); place-- > 0;) {
    right[place] = right[place + 1];
    decide(right[place], list.rules[place].slots, list.rules[place].label);
  }
  return right;
}

Mass mass_of(const Sample& sample, Code label, const Slots& a, const Slots& b) {
  const std::size_t begin = sample.begin_of(label);
  return weigh_both(a.data() + begin, b.data() + begin,
                    std::span(sample.weights()).subspan(begin, sample.end_of(label) - begin));
}

void gather_evidence(const Sample& sample, Code label, const Slots& reach, const Slots& right,
                     Evidence& evidence) {
  const std::size_t begin = evidence.own_begin = sample.begin_of(label);
  const std::size_t end = evidence.own_end = sample.end_of(label);
  evidence.weights = sample.weights();
  evidence.slots.resize(sample.words());
  keep_by_parity(reach, std::array{right.data()}, false, evidence.slots.data());
  for (std::size_t word = begin; word < end; ++word) evidence.slots[word] ^= reach[word];
}

// Going ahead of another rule changes only the slots that both match and no earlier rule does.
std::vector<Mass> gains_by_place(const Sample& sample, const DraftList& list,
                                 const ListedRule& rule) {
  std::vector<Mass> gains(list.rules.size() + 1);
  Slots undecided = rule.slots;
  for (std::size_t place = 0; place < list.rules.size(); ++place) {
    const ListedRule& other = list.rules[place];
    if (other.label != rule.label) {
      gains[place] = mass_of(sample, rule.label, undecided, other.slots) -
                     mass_of(sample, other.label, undecided, other.slots);
    }
    remove_slots(undecided, other.slots);
  }
  for (std::size_t place = list.rules.size(); place-- > 0;) gains[place] += gains[place + 1];
  return gains;
}

}  // namespace roughcut::learners
