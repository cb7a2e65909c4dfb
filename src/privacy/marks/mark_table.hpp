#pragma once

#include <map>
#include <utility>
#include <vector>

#include "roughcut/privacy/requirements.hpp"
#include "roughcut/privacy/secrets.hpp"

namespace roughcut {

/// The marks that a policy bounds, and the values that give a row each of them.
struct MarkTable {
  struct SecretColumn {
    std::vector<std::vector<Mark>> marks;  ///< For each value.
    std::vector<bool> is_secret;
  };

  std::vector<MarkBound> bounds;
  std::vector<Target::Conclusion> conclusions;
  std::vector<Mark> similar_marks;
  std::map<std::size_t, SecretColumn> columns;
  Code families = 0;

  Mark add(MarkBound bound, Target::Conclusion conclusion) {
    bounds.push_back(bound);
    conclusions.push_back(std::move(conclusion));
    return static_cast<Mark>(bounds.size() - 1);
  }
  SecretColumn& column(std::size_t index, std::size_t values) {
    SecretColumn& column = columns[index];
    column.marks.resize(values);
    column.is_secret.resize(values);
    return column;
  }
};

/// For each of a secret's columns and their values, whether it records nothing.
using Blanks = std::vector<std::vector<bool>>;

/// What a requirement is given. It adds the marks that it bounds, if it applies to the secret.
struct SecretToMark {
  const SecretTarget& secret;
  const Table& table;
  const Blanks& blanks;
  MarkBound bound;  ///< The secret's own, without a family.
};

}  // namespace roughcut
