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

/// The lab's files are copied for students and for grading, so they must lie in its folder.
std::string own_file(TableReader& table, std::string_view key, const std::string& name) {
    const std::filesystem::path path = std::filesystem::path(name).lexically_normal();
    if (path.is_absolute() || *path.begin() == "..") {
        table.refuse(key, fmt::format("names {}, which must lie within the lab's folder", name));
    }
    return path;
}

BufferRule read_buffer(const std::string& name, TableReader table) {
    BufferRule buffer{.name = name,
                      .random = table.formulas("random"),
                      .file = table.has("file") ? own_file(table, "file", table.text("file")) : "",
                      .expected = table.has("expected") ? table.formula("expected") : "",
                      .is_scratch = table.flag("scratch"),
                      .tolerance = table.amount("tolerance")};
    buffer.type = table.has("type") || buffer.file.empty() ? table.text("type") : "";
    buffer.size = table.has("size") || buffer.file.empty() ? table.formula("size") : "";
    buffer.fill = table.has("fill") ? table.formula("fill") : "";
    const std::array sources{table.has("fill"), table.has("random"), table.has("file")};
    if (std::ranges::count(sources, true) > 1) {
        table.refuse(table.has("fill") ? "fill" : "random",
                     "gives the contents, and so does another key: keep one");
    }
    if (table.has("random") && buffer.random.size() != 2) {
        table.refuse("random", "must list the least and the greatest value, as in [0, 255]");
    }
    if (buffer.is_scratch && !buffer.expected.empty()) {
        table.refuse("scratch", "may hold anything afterwards, so it takes no `expected`");
    }
    // Zeros would hide an element that nothing wrote.
    if (!buffer.is_input() && std::ranges::count(sources, true) == 0) {
        buffer.fill = buffer.type.starts_with('u') ? "127" : "-1";
    }
    buffer.fill = buffer.fill == "distinct" ? "" : buffer.fill;
    table.finish();
    return buffer;
}

std::pair<std::int64_t, std::int64_t> read_range(TableReader& numbers, const std::string& name) {
    std::istringstream text(numbers.text(name));
    std::pair<std::int64_t, std::int64_t> range;
    std::array<char, 2> dots{};
    text >> range.first >> dots[0] >> dots[1] >> range.second;
    if (text.fail() || !text.eof() || dots != std::array{'.', '.'} || range.first > range.second) {
        numbers.refuse(name, "must be a number, or a range such as \"1..300\"");
    }
    return range;
}

Case read_case(TableReader& table, std::size_t position) {
    Case result{.seed = table.has("seed") ? static_cast<std::uint64_t>(table.amount("seed")) : position,
                .is_hidden = table.flag("hidden")};
    TableReader numbers = table.table("numbers");
    for (const std::string& name : numbers.keys()) {
        if (!numbers.is_text(name)) {
            result.numbers[name] = numbers.number(name);
        } else if (result.is_hidden) {
            result.ranges[name] = read_range(numbers, name);
        } else {
            numbers.refuse(name, "must be a number: only a hidden case may have a range");
        }
    }
    for (const auto& [buffer, file] : table.named_formulas("files")) {
        result.files[buffer] = own_file(table, "files", file);
    }
    table.finish();
    return result;
}

Budget read_budget(TableReader& table) {
    const bool is_minimum = table.has("at_least");
    const std::string_view limit = is_minimum ? "at_least" : "at_most";
    Budget budget{.count = table.text("count"),
                  .is_minimum = is_minimum,
                  .full = table.formula(limit),
                  .part = table.has("part") ? table.formula("part") : "",
                  .holds_for_every_case = table.is_text(limit),
                  .is_ratio = table.flag("times_starter"),
                  .marks = table.amount("marks"),
                  .advice = table.text("advice")};
    if (table.has("part") && table.is_text("part") != budget.holds_for_every_case) {
        table.refuse("part", "must be a formula in quotes if the other limit is, and else a number");
    }
    if (table.has("part") && !budget.holds_for_every_case &&
        (is_minimum ? table.number("part") >= table.number(limit)
                    : table.number("part") <= table.number(limit))) {
        table.refuse("part", "must be easier to meet than the limit for full marks");
    }
    table.finish();
    return budget;
}

void read_launches(TableReader& top, Rubric& rubric) {
    const std::string usual_kernel = top.has("kernel") ? top.text("kernel") : "";
    for (TableReader& launch :
         top.is_list("launch") ? top.tables("launch") : std::vector{top.table("launch")}) {
        rubric.launches.push_back(
            {launch.has("kernel") || usual_kernel.empty() ? launch.text("kernel") : usual_kernel,
             read_extent(launch, "global"), read_extent(launch, "local"),
             launch.has("shared") ? launch.formula("shared") : "", launch.named_formulas("arguments")});
        launch.finish();
    }
    if (rubric.launches.empty()) {
        top.refuse("launch", "must have at least one entry");
    }
    if (top.has("choices")) {
        TableReader choices = top.table("choices");
        for (const std::string& name : choices.keys()) {
            rubric.choices.push_back({name, choices.numbers(name)});
        }
    }
}

void read_buffers(TableReader& top, Rubric& rubric) {
    TableReader buffers = top.table("buffers");
    for (const std::string& name : buffers.keys()) {
        rubric.buffers.push_back(read_buffer(name, buffers.table(name)));
    }
    if (std::ranges::all_of(rubric.buffers, &std::string::empty, &BufferRule::expected)) {
        top.refuse("buffers", "must have one with an `expected` formula");
    }
}

void read_inputs(TableReader& top, Rubric& rubric) {
    for (const std::string& name : top.formulas("files")) {
        rubric.files.push_back(own_file(top, "files", name));
    }
    if (top.has("program")) {
        TableReader program = top.table("program");
        rubric.program_arguments = program.formulas("arguments");
        program.finish();
        if (rubric.extensions != std::vector<std::string>{".cu"}) {
            top.refuse("languages", "must be cuda alone for a whole program");
        }
    } else {
        read_launches(top, rubric);
        read_buffers(top, rubric);
    }
    for (TableReader& table : top.tables("case")) {
        rubric.cases.push_back(read_case(table, rubric.cases.size()));
        for (const auto& [name, file] : rubric.cases.back().files) {
            if (std::ranges::count(rubric.buffers, name, &BufferRule::name) == 0) {
                table.refuse("files", fmt::format("names {}, which is no buffer", name));
            }
        }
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

std::vector<std::string> Rubric::kernels() const {
    std::vector<std::string> names;
    for (const LaunchRule& launch : launches) {
        names.insert(names.end(), std::ranges::count(names, launch.kernel) == 0 ? 1 : 0, launch.kernel);
    }
    return names;
}

bool Rubric::expects_as_solution() const {
    return program_arguments || std::ranges::count(buffers, as_solution, &BufferRule::expected) != 0;
}

Rubric read_rubric(const std::filesystem::path& path) {
    toml::table document = read_versioned_toml(path, rubric_format);
    document.erase("format");
    TableReader top(document);
    Rubric rubric{.title = top.text("title"),
                  .prediction = top.has("prediction") ? top.text("prediction") : "",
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
