#include "roughcut/table/each_column.hpp"

#include <exception>
#include <vector>

#include "roughcut/job/errors.hpp"

namespace roughcut {

void for_each_column(std::size_t columns, std::size_t rows, Job& job,
                     const std::function<void(std::size_t)>& work) {
  constexpr std::size_t fewest_cells_for_threads = 50'000;
  if (columns * rows < fewest_cells_for_threads) {
    for (std::size_t column = 0; column < columns; ++column) work(column);
    return;
  }
  std::vector<std::exception_ptr> errors(columns);
  job.parallel_for(columns, [&](std::size_t column, std::size_t) {
    job.check();
    try {
      work(column);
    } catch (const InputError&) {
      errors[column] = std::current_exception();
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace roughcut
