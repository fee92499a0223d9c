#include "isa/export/writer.hpp"

#include "isa/export/addresses.hpp"
#include "isa/program/setting_names.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <utility>

namespace stagesim::isa::exporting {
namespace {

constexpr std::size_t longest_inner_expression = 70;

} // namespace

Writer::Writer(const Program& source, Language language, bool declares_at_top)
    : program(source), syntax(language), uses(register_uses(source)), origins_(source),
      declares_at_top_(declares_at_top), variables_(source.registers.size()) {}

void Writer::refuse(std::string_view what) const {
    const Location& place = program.locations[current != nullptr ? current->location : 0];
    throw Error(fmt::format("{}:{}: {} cannot be exported to {}. Write it another way, or try {} {}.",
                            place.line != 0 ? program.files[place.file].path : program.name, place.line, what,
                            syntax.pick("OpenCL C", "CUDA"), name_of(Setting::export_language),
                            syntax.pick("cuda", "opencl")));
}

Term Writer::read(const Value& value) {
    if (value.is_immediate()) {
        return value.type == Type::pointer ? constant_address(*this, value.bits)
                                           : syntax.literal({value.type}, value.bits);
    }
    if (!value.is_register()) {
        return parameters[value.bits];
    }
    if (const auto waiting = waiting_.find(value.id()); waiting != waiting_.end()) {
        Term term = waiting->second.term;
        has_taken_load_ = has_taken_load_ || waiting->second.has_load;
        if (--waiting->second.reads_left == 0) {
            waiting_.erase(waiting);
        }
        return term;
    }
    if (!variables_[value.id()]) {
        variables_[value.id()] = variable_for(value, std::nullopt);
        top_declarations.push_back(
            fmt::format("{} {};", syntax.type_of(*variables_[value.id()]), variables_[value.id()]->text));
    }
    return *variables_[value.id()];
}

void Writer::define(const Value& result, const Term& term) {
    const RegisterUses& use = uses[result.id()];
    const bool has_load = std::exchange(has_taken_load_, false) || current->opcode == Opcode::load;
    // The address in `a[i] += x` is read twice, but is clearest written inline.
    const unsigned most_reads = result.type == Type::pointer && !has_load ? 2 : 1;
    const bool can_wait = use.writes == 1 && use.reads > 0 && use.reads <= most_reads &&
                          use.first_block == use.last_block && program.registers[result.id()].name.empty() &&
                          !variables_[result.id()] &&
                          term.text.size() + term.index.size() <= longest_inner_expression;
    if (can_wait) {
        waiting_.emplace(result.id(), Waiting{term, use.reads, has_load});
    } else {
        assign(result, term);
    }
}

void Writer::assign(const Value& result, const std::optional<Term>& term) {
    if (uses[result.id()].writes > 1) {
        flush();
    }
    write_assignment(result, term);
}

Term Writer::variable_for(const Value& result, const std::optional<Term>& term) {
    const std::string& name = program.registers[result.id()].name;
    Term variable{syntax.new_name(name.empty() ? fmt::format("t{}", result.id()) : name), Precedence::primary,
                  term ? term->type : CType{result.type}};
    if (uses[result.id()].is_event && !syntax.is_cuda()) {
        variable.type = syntax.element_type({.name = "event_t", .bytes = size_of(Type::i64)});
    } else if (result.type == Type::pointer) {
        variable.target = term ? term->target : Target();
        variable.target.rows.clear();
        variable.target.space = origins_.space(result);
    } else if (uses[result.id()].wraps && uses[result.id()].writes > 1) {
        variable.type = syntax.with_sign(variable, true).type;
    }
    return variable;
}

void Writer::write_assignment(const Value& result, const std::optional<Term>& term) {
    std::optional<Term>& variable = variables_[result.id()];
    std::string type;
    if (!variable) {
        variable = variable_for(result, term);
        type = syntax.type_of(*variable) + " ";
        if (declares_at_top_ || uses[result.id()].last_block >= scope_end) {
            top_declarations.push_back(std::exchange(type, "") + variable->text + ";");
        }
    }
    if (term) {
        Term value = result.type == Type::pointer ? pointer_as(syntax, *term, variable->target) : *term;
        if (!variable->type.opaque.empty() && value.constant) {
            value.text = "0";
        }
        line(type + assignment(variable->text, value));
    } else if (!type.empty()) {
        line(type + variable->text + ";");
    }
    just_declared = term && !type.empty() ? std::optional(result.id()) : std::nullopt;
}

bool Writer::alias(const Value& result, const Term& term) {
    const RegisterUses& use = uses[result.id()];
    if (use.writes > 1 || variables_[result.id()] || (use.last_block >= scope_end && !declares_at_top_)) {
        return false;
    }
    variables_[result.id()] = term;
    return true;
}

Term Writer::hold(const Term& term, std::string_view name) {
    Term held{syntax.new_name(name), Precedence::primary, term.type, std::nullopt, term.target};
    const std::string declaration = syntax.type_of(held) + " " + held.text;
    if (declares_at_top_) {
        top_declarations.push_back(declaration + ";");
    }
    line(fmt::format("{} = {};", declares_at_top_ ? held.text : declaration, term.text));
    return held;
}

void Writer::perform(const Instruction& instruction, const Term& term) {
    flush();
    if (instruction.results.empty()) {
        line(term.text + ";");
    } else {
        assign(instruction.results.front(), term);
    }
}

void Writer::statement(const std::string& text) {
    flush();
    line(text);
}

void Writer::flush() {
    for (const auto& [id, waiting] : std::exchange(waiting_, {})) {
        write_assignment({Value::Kind::in_register, program.registers[id].type, id}, waiting.term);
    }
}

void Writer::line(const std::string& text) {
    lines.push_back(std::string(std::size_t{4} * depth_, ' ') + text);
    just_declared.reset();
    has_taken_load_ = false;
}

void Writer::open(const std::string& text) {
    line(text + " {");
    ++depth_;
}

void Writer::close() {
    --depth_;
    line("}");
}

} // namespace stagesim::isa::exporting
