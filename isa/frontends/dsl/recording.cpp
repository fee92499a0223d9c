#include "isa/frontends/dsl/recording.hpp"

#include "isa/frontends/dsl/conversion.hpp"
#include "isa/program/setting_names.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <atomic>
#include <fmt/format.h>
#include <utility>

namespace stagesim::dsl::detail {
namespace {

thread_local Recording* current_recording = nullptr;
std::atomic<std::uint32_t> recordings_started{0};

} // namespace

Recording::Recording(std::string_view name, std::uint64_t instruction_limit)
    : number_(++recordings_started), instruction_limit_(instruction_limit),
      outer_(std::exchange(current_recording, this)) {
    program.name = name;
    program.allows_uneven_groups = true;
    program.registers_are_variables = true;
}

Recording::~Recording() {
    current_recording = outer_;
}

Recording* Recording::current() {
    return current_recording;
}

Recording& Recording::at(Where where) {
    if (current_recording == nullptr) {
        throw Error(
            fmt::format("{}:{}: this belongs inside a kernel. Move it into the body of a STAGESIM_KERNEL, "
                        "or into a function that the body calls.",
                        where.file_name(), where.line()));
    }
    current_recording->move_to(where);
    return *current_recording;
}

void Recording::move_to(Where where) {
    const std::string_view path = where.file_name();
    if (where.line() == 0 || is_library_file(path)) {
        return;
    }
    const auto file = static_cast<std::uint32_t>(
        std::ranges::find(program.files, path, &isa::SourceFile::path) - program.files.begin());
    if (file == program.files.size()) {
        program.files.push_back({std::string(path), read_source(std::string(path))});
        lines_.push_back(lines_of(program.files.back().text));
        // A recording begins at the kernel's definition.
        if (file == 0) {
            body_ = body_at(lines_.front(), where.line());
        }
    }
    // The column is left out, since GCC and Clang disagree about it.
    isa::Location location{.file = file, .line = where.line()};
    if (file != 0 || !body_.contains(where.line())) {
        location.kernel_line = line_of_call(where.function_name());
    }
    const isa::LocationId here = builder.intern(location);
    if (here != builder.location()) {
        elements_declared.clear();
    }
    builder.set_location(here);
    column_ = where.column();
}

/// A helper's call is known if one line of the kernel names it, and no other helper does. Otherwise it is 0.
std::uint32_t Recording::line_of_call(const char* signature) {
    const auto [entry, is_new] = lines_of_calls_.try_emplace(signature, 0);
    if (is_new) {
        const std::string_view name = plain_name(signature);
        std::size_t named_elsewhere = 0;
        for (std::size_t file = 0; file < lines_.size(); ++file) {
            named_elsewhere += mentions_in_helpers(lines_[file], file == 0 ? body_ : LineRange{}, name);
        }
        // One mention is the helper's definition.
        entry->second = named_elsewhere <= 1 ? only_mention(lines_.front(), body_, name) : 0;
    }
    return entry->second;
}

std::span<const std::string> Recording::lines_from(isa::LocationId location) const {
    const isa::Location& place = program.locations[location];
    if (place.line == 0 || place.line > lines_[place.file].size()) {
        return {};
    }
    return std::span(lines_[place.file]).subspan(place.line - 1);
}

std::string_view Recording::line_at(isa::LocationId location) const {
    const std::span<const std::string> lines = lines_from(location);
    return lines.empty() ? std::string_view() : lines.front();
}

/// Compilers give different columns for a variable, but all of them lie within its declarator.
const Declarator* Recording::declarator_at(isa::LocationId location, std::size_t column) {
    const auto [entry, is_new] = declarators_.try_emplace(location);
    if (is_new) {
        entry->second = declarators_in(line_at(location));
    }
    const Declarator* found = nullptr;
    for (const Declarator& declarator : entry->second) {
        found = found == nullptr || declarator.column <= column ? &declarator : found;
    }
    return found;
}

std::string Recording::name_for(const Expression& expression) {
    if (const Declarator* const declarator = declarator_at(expression.location, expression.column)) {
        return declarator->name;
    }
    // The declaration may have begun on an earlier line.
    const isa::Location& place = program.locations[expression.location];
    for (std::size_t line = lines_from(expression.location).empty() ? 0 : place.line - 1; line > 0; --line) {
        const std::string& text = lines_[place.file][line - 1];
        if (ends_statement(text)) {
            break;
        }
        if (const std::vector<Declarator> declarators = declarators_in(text); !declarators.empty()) {
            return declarators.back().name;
        }
    }
    return {};
}

void Recording::fail(std::string_view message) const {
    const isa::Location& place = program.locations[builder.location()];
    const std::string_view line = isa::source_line(program, place);
    throw Error(fmt::format("{}:{}: {}{}{}", place.line == 0 ? program.name : program.files[place.file].path,
                            place.line, message, line.empty() ? "" : "\n", line));
}

void Recording::fail_for_size() {
    std::vector<std::size_t> counts(program.locations.size());
    for (const Entry& entry : tape) {
        ++counts[entry.instruction.location];
    }
    const auto most = std::ranges::max_element(counts);
    builder.set_location(most - counts.begin());
    fail(fmt::format(
        "kernel '{}' has passed the limit of {} instructions, and this line recorded {} of them. A "
        "C++ loop is unrolled: write For(i, 0, n) or While(c) to keep it a loop, or raise the limit "
        "with {}.",
        program.name, instruction_limit_, *most, isa::name_of(isa::Setting::program_size_limit)));
}

Expression& Recording::find(Handle handle) {
    if (handle.recording != number_) {
        fail(
            "this value belongs to another kernel, or to an earlier recording of this one. Compute it inside "
            "this kernel, and keep no kernel value in a static or global variable.");
    }
    Expression& expression = expressions_[handle.index];
    if (!blocks[expression.block].is_open) {
        fail(fmt::format("this uses a value from line {}, outside the block of line {} in which it was made. "
                         "Declare a Var before that block, and assign to it inside.",
                         program.locations[expression.location].line,
                         program.locations[blocks[expression.block].location].line));
    }
    return expression;
}

Handle Recording::add(Expression expression) {
    expression.column = column_;
    // Constants and copies record no instruction, but an endless loop of them would still fill the memory.
    constexpr std::uint64_t values_per_instruction = 4;
    if (expressions_.size() / values_per_instruction > instruction_limit_) {
        fail("a C++ loop around this line seems not to end. Mend it, or raise the limit with " +
             std::string(isa::name_of(isa::Setting::program_size_limit)) + ".");
    }
    expression.location = builder.location();
    expression.block = open_blocks.back();
    expression.end = tape.size();
    expression.end_register = program.registers.size();
    expressions_.push_back(std::move(expression));
    return {number_, static_cast<std::uint32_t>(expressions_.size() - 1)};
}

void Recording::name_registers(const Components& components, Type type, const std::string& name) {
    for (std::size_t index = 0; index < components.size(); ++index) {
        if (components[index].is_register() && program.registers[components[index].id()].name.empty()) {
            isa::Register& named = program.registers[components[index].id()];
            named.name = components.size() == 1 ? name : fmt::format("{}_{}", name, index);
            named.is_unsigned = !is_signed(type.scalar);
        }
    }
}

void Recording::append(Entry entry) {
    if (tape.size() >= instruction_limit_) {
        fail_for_size();
    }
    entry.instruction.location = builder.location();
    if (isa::is_access(entry.instruction)) {
        entry.instruction.lexical_scope = open_blocks.back();
    }
    tape.push_back(std::move(entry));
}

void Recording::mark(Entry::Kind kind, Components condition) {
    append(Entry{kind, {.operands = std::move(condition)}});
}

isa::Value Recording::emit(isa::Opcode opcode, isa::Type type, Components operands,
                           isa::Attributes attributes) {
    const isa::Value result = program.add_register(type);
    append(isa::Instruction{opcode, {result}, std::move(operands), std::move(attributes)});
    return result;
}

void Recording::take_back(const Expression& expression) {
    if (expression.is_named) {
        return;
    }
    for (std::size_t index = expression.begin; index < tape.size(); ++index) {
        const Components& results = tape[index].instruction.results;
        if (!results.empty() && results[0].id() >= expression.first_register &&
            results[0].id() < expression.end_register) {
            tape[index] = {Entry::Kind::removed, {.location = tape[index].instruction.location}};
        }
    }
    while (tape.size() > expression.begin && tape.back().kind == Entry::Kind::removed) {
        tape.pop_back();
    }
}

isa::Value Recording::add_variable(isa::Type type) {
    const isa::Value variable = program.add_register(type);
    variable_registers_.resize(program.registers.size());
    variable_registers_.back() = true;
    return variable;
}

bool Recording::is_variable(const isa::Value& value) const {
    return value.is_register() && value.id() < variable_registers_.size() && variable_registers_[value.id()];
}

isa::Program Recording::finish() {
    mark(Entry::Kind::exit);
    assemble(std::move(tape), program);
    return std::move(program);
}

} // namespace stagesim::dsl::detail
