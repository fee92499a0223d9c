#include "tools/lab/answers/stored_outputs.hpp"

#include "sim/inputs/npy.hpp"
#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <sstream>

namespace stagesim::tools::answers {
namespace {

/// Visible trials come first, so they have the same numbers with and without the hidden ones.
std::filesystem::path stored_path(const std::filesystem::path& lab_folder, std::size_t trial,
                                  std::string_view ending) {
    return lab_folder / "expected" / fmt::format("{}.{}", trial + 1, ending);
}

} // namespace

void write_expected_outputs(const std::filesystem::path& lab_folder, std::span<const Trial> trials,
                            bool is_program) {
    for (std::size_t number = 0; number < trials.size(); ++number) {
        if (is_program) {
            course::write_file(stored_path(lab_folder, number, "txt"), trials[number].expected_output);
        }
        for (const TrialBuffer& buffer : trials[number].buffers) {
            if (buffer.rule.expected == course::as_solution) {
                std::ostringstream file;
                sim::inputs::write_npy(file, buffer.expected, buffer.element);
                course::write_file(stored_path(lab_folder, number, buffer.rule.name + ".npy"), file.str());
            }
        }
    }
}

void read_expected_outputs(const std::filesystem::path& lab_folder, std::span<Trial> trials,
                           bool is_program) {
    if (!exists(stored_path(lab_folder, 0, "").parent_path())) {
        throw Error("it expects what the solution gives: add a solution.cpp, solution.cl or solution.cu");
    }
    for (std::size_t number = 0; number < trials.size(); ++number) {
        if (is_program) {
            trials[number].expected_output = sim::inputs::read_text(stored_path(lab_folder, number, "txt"));
        }
        for (TrialBuffer& buffer : trials[number].buffers) {
            if (buffer.rule.expected != course::as_solution) {
                continue;
            }
            const std::filesystem::path path = stored_path(lab_folder, number, buffer.rule.name + ".npy");
            const sim::inputs::Recipe recipe = sim::inputs::read_npy(path, buffer.element);
            if (recipe.bytes != buffer.initial.size()) {
                throw Error(fmt::format("{} does not fit the rubric: make this folder again", path.string()));
            }
            buffer.expected.resize(recipe.bytes);
            recipe.fill(buffer.expected);
        }
    }
}

} // namespace stagesim::tools::answers
