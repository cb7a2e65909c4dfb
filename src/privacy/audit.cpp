#include "roughcut/privacy/audit.hpp"

#include "roughcut/privacy/mistakes/mistakes.hpp"
#include "roughcut/privacy/telling_spellings.hpp"
#include "roughcut/privacy/verdict.hpp"
#include "roughcut/table/whole_source.hpp"

namespace roughcut {

void AuditOptions::declare(Options& options) {
  policy.declare(options);
  options.add({"top", "N", "The most leaks of each kind to list"}, top, 1);
  table.declare(options);
  baskets.declare(options);
}

AuditResult audit(const Dataset& data, const AuditOptions& options, Job& job) {
  if (!data.sheet.index.empty())
    return audit({with_index_as_columns(data.sheet), data.hierarchies}, options, job);
  refuse_hidden_parts(data.sheet);
  const Subject subject = read_subject(data, options, job);
  refuse_mistakes(subject, &data.sheet, options, job);
  std::optional<ItemizedSubject> itemized;
  AuditResult result =
      audit_subject(subject, options, Thoroughness{audit_listing_work}, itemized, job);
  if (!result.safe) return result;
  refuse_unread_parts(data.sheet, options.baskets, options.table);
  if (!subject.baskets)
    refuse_spellings_in(column_with_telling_spellings(data.sheet, subject), subject);
  return result;
}

}  // namespace roughcut
