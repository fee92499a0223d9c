#include "tools/lab/course/rubric.hpp"

#include "isa/program/opcode.hpp"
#include "tools/lab/course/table.hpp"

#include <algorithm>
#include <sstream>

namespace stagesim::tools::course {
namespace {

constexpr int rubric_format = 1;

std::vector<std::string> read_extensions(TableReader& top) {
    std::vector<std::string> extensions;
    for (const std::string& name : top.formulas("languages")) {
        try {
            extensions.emplace_back(find_language(name).extension);
        } catch (const Error& error) {
            top.refuse("languages", fmt::format("is wrong, since {}", error.what()));
        }
    }
    if (extensions.empty()) {
        top.refuse("languages", "must list at least one of dsl, opencl and cuda");
    }
    return extensions;
}

std::vector<std::string> read_forbidden(TableReader& top) {
    std::vector<std::string> names = top.formulas("forbidden");
    for (const std::string& name : names) {
        if (std::ranges::count(isa::opcode_table, name, &isa::OpcodeInfo::name) == 0) {
            top.refuse("forbidden",
                       fmt::format("takes opcodes such as atomic or group_reduce, not {}", name));
        }
    }
    return names;
}

std::vector<std::string> read_extent(TableReader& launch, std::string_view key) {
    std::vector<std::string> sizes = launch.formulas(key);
    if (sizes.empty() || sizes.size() > 3) {
        launch.refuse(key, "must list one, two or three sizes");
    }
    return sizes;
}

BufferRule read_buffer(const std::string& name, TableReader table) {
    BufferRule buffer{.name = name,
                      .is_float = table.choice("type", {"int", "float"}) == 1,
                      .size = table.formula("size"),
                      .tolerance = table.amount("tolerance")};
    if (table.has("expected")) {
        buffer.expected = table.formula("expected");
        // Zeros would hide an element that nothing wrote.
        buffer.fill = "-1";
    }
    if (table.has("fill")) {
        const std::string fill = table.formula("fill");
        buffer.fill = fill == "distinct" ? "" : fill;
    }
    table.finish();
    return buffer;
}

Case read_case(TableReader& table, std::size_t position) {
    Case result{.seed = table.has("seed") ? static_cast<std::uint64_t>(table.amount("seed")) : position,
                .is_hidden = table.flag("hidden")};
    TableReader numbers = table.table("numbers");
    for (const std::string& name : numbers.keys()) {
        result.numbers[name] = numbers.number(name);
    }
    table.finish();
    return result;
}

Budget read_budget(TableReader& table) {
    const bool is_minimum = table.has("at_least");
    Budget budget{.count = table.text("count"),
                  .is_minimum = is_minimum,
                  .full = table.number(is_minimum ? "at_least" : "at_most"),
                  .is_ratio = table.flag("times_starter"),
                  .marks = table.amount("marks"),
                  .advice = table.text("advice")};
    if (table.has("part")) {
        budget.part = table.number("part");
        if (is_minimum ? *budget.part >= budget.full : *budget.part <= budget.full) {
            table.refuse("part", "must be easier to meet than the limit for full marks");
        }
    }
    table.finish();
    return budget;
}

void read_inputs(TableReader& top, Rubric& rubric) {
    TableReader launch = top.table("launch");
    rubric.global = read_extent(launch, "global");
    rubric.local = read_extent(launch, "local");
    launch.finish();

    TableReader buffers = top.table("buffers");
    for (const std::string& name : buffers.keys()) {
        rubric.buffers.push_back(read_buffer(name, buffers.table(name)));
    }
    if (std::ranges::all_of(rubric.buffers, &std::string::empty, &BufferRule::expected)) {
        top.refuse("buffers", "must have one with an `expected` formula");
    }
    for (TableReader& table : top.tables("case")) {
        rubric.cases.push_back(read_case(table, rubric.cases.size()));
    }
    if (rubric.cases.empty() || rubric.cases.front().is_hidden) {
        top.refuse("case", "must begin with one that is not hidden");
    }
}

void read_marks(TableReader& top, Rubric& rubric) {
    TableReader marks = top.table("marks");
    rubric.output_marks = marks.amount("output");
    rubric.no_error_marks = marks.amount("no_errors");
    rubric.hidden_marks = marks.amount("hidden");
    if (rubric.hidden_marks > 0 && std::ranges::none_of(rubric.cases, &Case::is_hidden)) {
        marks.refuse("hidden", "needs a case with `hidden = true`");
    }
    marks.finish();
    for (TableReader& table : top.tables("budget")) {
        rubric.budgets.push_back(read_budget(table));
    }
}

} // namespace

const Language& find_language(std::string_view name) {
    const auto found = std::ranges::find(languages, name, &Language::name);
    if (found == languages.end()) {
        throw Error(fmt::format("'{}' is not a language: choose dsl, opencl or cuda", name));
    }
    return *found;
}

double Rubric::most_marks() const {
    double marks = output_marks + no_error_marks + hidden_marks;
    for (const Budget& budget : budgets) {
        marks += budget.marks;
    }
    return marks;
}

Rubric read_rubric(const std::filesystem::path& path) {
    toml::table document = read_versioned_toml(path, rubric_format);
    document.erase("format");
    TableReader top(document);
    Rubric rubric{.title = top.text("title"),
                  .kernel = top.text("kernel"),
                  .extensions = read_extensions(top),
                  .device = top.text("device"),
                  .forbidden = read_forbidden(top)};
    if (rubric.device.ends_with(".toml")) {
        rubric.device = path.parent_path() / rubric.device;
    }
    if (top.has("acks") && top.choice("acks", {"automatic", "manual"}) == 1) {
        rubric.acks = Acks::manual;
    }
    read_inputs(top, rubric);
    read_marks(top, rubric);
    for (TableReader& table : top.tables("mistake")) {
        rubric.mistakes.push_back(
            {path.parent_path() / table.text("file"), table.number("marks"), table.text("says")});
        table.finish();
    }
    top.finish();
    return rubric;
}

std::string visible_rubric_text(const std::filesystem::path& path) {
    const Rubric rubric = read_rubric(path);
    toml::table document = read_versioned_toml(path, rubric_format);
    toml::array visible;
    for (std::size_t position = 0; position < rubric.cases.size(); ++position) {
        if (const Case& original = rubric.cases[position]; !original.is_hidden) {
            toml::table copy = *document["case"][position].as_table();
            // The default seed is the position, which changes here.
            copy.insert_or_assign("seed", static_cast<std::int64_t>(original.seed));
            visible.push_back(std::move(copy));
        }
    }
    document.insert_or_assign("case", std::move(visible));
    document["marks"].as_table()->erase("hidden");
    document.erase("mistake");
    std::ostringstream text;
    text << document << '\n';
    return text.str();
}

} // namespace stagesim::tools::course
