#include "tools/lab/answers/program_job.hpp"

#include "sim/inputs/formula.hpp"
#include "sim/inputs/text.hpp"
#include "sim/report/json.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::answers {
namespace {

/// Replaces each "{FORMULA}" by its value.
std::string filled_in(std::string word, const sim::inputs::FormulaScope& scope) {
    for (std::size_t open = 0; (open = word.find('{', open)) != std::string::npos;) {
        const std::size_t length = std::min(word.find('}', open), word.size()) - open;
        word.replace(
            open, length + 1,
            fmt::format("{}",
                        sim::inputs::evaluate_each(word.substr(open + 1, length - 1), scope, 1).front()));
    }
    return word;
}

} // namespace

ProgramJob job_for(const course::Lab& lab, std::span<const Trial> trials) {
    const course::Rubric& rubric = lab.rubric;
    const bool has_device_file = rubric.device.ends_with(".toml");
    ProgramJob job{.device_text = has_device_file ? sim::inputs::read_text(rubric.device) : "",
                   .device = has_device_file ? "" : rubric.device,
                   .sources = {fmt::format("{}.cu", course::answer_stem)},
                   .forbidden = rubric.forbidden};
    std::ranges::copy_if(rubric.files, std::back_inserter(job.sources), [](const std::string& name) {
        return name.ends_with(".cu") || name.ends_with(".cpp") || name.ends_with(".c");
    });
    std::ranges::transform(rubric.budgets, std::back_inserter(job.counts), &course::Budget::count);
    for (const Trial& trial : trials) {
        sim::inputs::FormulaScope scope{.numbers = trial.origin.numbers};
        scope.numbers.try_emplace("seed", trial.origin.seed);
        std::ranges::transform(*rubric.program_arguments, std::back_inserter(job.runs.emplace_back()),
                               [&](const std::string& word) { return filled_in(word, scope); });
    }
    return job;
}

std::string job_json(const ProgramJob& job) {
    using sim::report::Json;
    return sim::report::json_text(Json::array({job.device_text, job.device, Json(job.sources),
                                               Json(job.forbidden), Json(job.counts), Json(job.runs)}),
                                  -1);
}

ProgramJob parse_job(std::string_view json) {
    const sim::report::Json fields = sim::report::Json::parse(json);
    auto next = fields.begin();
    return {*next++, *next++, *next++, *next++, *next++, *next++};
}

void refuse_forbidden(const std::vector<std::string>& opcodes, const isa::Program& program) {
    for (const isa::Instruction* instruction : isa::flatten(program)) {
        const std::string_view name = info(instruction->opcode).name;
        if (std::ranges::count(opcodes, name) > 0) {
            throw Error(fmt::format("line {} uses {}, and this lab is to be done without it",
                                    program.locations[instruction->location].line, name));
        }
    }
}

} // namespace stagesim::tools::answers
