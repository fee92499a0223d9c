#include "isa/export/addresses.hpp"

#include <fmt/format.h>
#include <numeric>

namespace stagesim::isa::exporting {
namespace {

std::int64_t step_of(const Term& pointer) {
    const std::vector<std::uint64_t>& rows = pointer.target.rows;
    return std::accumulate(rows.begin(), rows.end(), std::int64_t{pointer.target.element.bytes()},
                           std::multiplies());
}

std::string subscripted(const Term& pointer) {
    return fmt::format("{}[{}]", pointer.within(Precedence::primary),
                       pointer.index.empty() ? "0" : pointer.index);
}

Term first_of_row(Term pointer) {
    pointer.text = subscripted(pointer);
    pointer.precedence = Precedence::primary;
    pointer.index.clear();
    pointer.target.rows.erase(pointer.target.rows.begin());
    return pointer;
}

Term advanced(Syntax& syntax, Term pointer, Term count, std::int64_t stride) {
    while (stride % step_of(pointer) != 0) {
        if (pointer.target.rows.empty()) {
            pointer = pointer_to(syntax, pointer, {Type::i8});
        } else {
            // If no row has been chosen, the index may run through all rows.
            pointer = pointer.index.empty() ? plain_pointer(syntax, pointer) : first_of_row(pointer);
        }
    }
    const std::int64_t steps = stride / step_of(pointer);
    if (count.constant) {
        const auto total = static_cast<std::int64_t>(
            static_cast<std::uint64_t>(sign_extend(*count.constant, count.type.type)) * steps);
        if (total == 0) {
            return pointer;
        }
        count = {std::to_string(total), Precedence::unary};
    } else if (steps != 1) {
        count = binary(count, "*", {std::to_string(steps)}, Precedence::product, count.type);
    }
    pointer.index +=
        pointer.index.empty() ? count.within(Precedence::sum) : " + " + count.within(Precedence::product);
    return pointer;
}

/// The element itself, or one of its components, if the access is to exactly that.
std::optional<Term> natural_place(Syntax& syntax, Term pointer, const Instruction& access) {
    const CType& element = pointer.target.element;
    const unsigned components = component_count(access);
    const std::int64_t offset = access.attributes.offset;
    const std::int64_t bytes = size_of(element.type);
    const bool is_same_scalar =
        element.type == component_type(access) && (element.opaque.empty() || element.opaque == "event_t");
    if (!is_same_scalar || access.attributes.is_volatile || offset < 0 || offset % bytes != 0) {
        return std::nullopt;
    }
    while (!pointer.target.rows.empty()) {
        pointer = first_of_row(pointer);
    }
    const CType type = pointer.target.element;
    if (components == type.components && offset == 0 && access.attributes.alignment >= type.bytes()) {
        return Term{subscripted(pointer), Precedence::primary, type};
    }
    if (components == 1 && type.components > 1 && offset / bytes < type.components) {
        return Term{subscripted(pointer) + syntax.component(type, offset / bytes), Precedence::primary,
                    type.scalar()};
    }
    return std::nullopt;
}

CType accessed_type(const Term& pointer, const Instruction& access) {
    // A pointer in memory is kept as its bits.
    const Type type = component_type(access) == Type::pointer ? Type::i64 : component_type(access);
    return {type, is_integer(type) && pointer.target.element.is_unsigned, component_count(access)};
}

/// What the access touches, as something to assign to. Nothing for vloadN and vstoreN.
std::optional<Term> place_of(Syntax& syntax, const Term& pointer, const Instruction& access) {
    if (std::optional<Term> place = natural_place(syntax, pointer, access)) {
        return place;
    }
    const CType type = accessed_type(pointer, access);
    if (type.components > 1 && (access.attributes.alignment < type.bytes() || type.components == 3)) {
        return std::nullopt;
    }
    const Term address = moved_by_bytes(syntax, pointer, access.attributes.offset);
    if (access.attributes.is_volatile) {
        const Target target{type, address.target.space, address.target.is_const};
        return Term{fmt::format("*(volatile {}){}", syntax.pointer_to(target),
                                plain_pointer(syntax, address).within(Precedence::unary)),
                    Precedence::unary, type};
    }
    const std::string typed = pointer_to(syntax, address, type).within(Precedence::unary);
    return Term{typed.starts_with('&') ? typed.substr(1) : "*" + typed, Precedence::unary, type};
}

std::string first_scalar(Syntax& syntax, const Term& pointer, const Instruction& access) {
    const CType type = accessed_type(pointer, access);
    return pointer_to(syntax, moved_by_bytes(syntax, pointer, access.attributes.offset), type.scalar()).text;
}

/// Writes the values as a vector, shortened to "v" if they are exactly v.x, v.y, v.z and v.w.
std::string vector_text(Syntax& syntax, const CType& type, const std::vector<Term>& values) {
    const std::string whole = values.front().text.substr(0, values.front().text.rfind('.'));
    bool is_whole = true;
    std::vector<std::string> components;
    for (const Term& value : values) {
        is_whole = is_whole && value.target.element == type &&
                   value.text == whole + syntax.component(type, components.size());
        components.push_back(syntax.cast(value, type.scalar()).text);
    }
    return is_whole ? whole : syntax.vector_of(type, components);
}

/// A name for a vector: "sum" if its registers are called sum_0, sum_1 and so on.
std::string vector_name(const Writer& writer, const Value& first) {
    const std::string& name = writer.program.registers[first.id()].name;
    const bool is_its_own = name.ends_with("_0") && writer.uses[first.id()].writes == 1;
    return is_its_own ? name.substr(0, name.size() - 2) : fmt::format("t{}", first.id());
}

} // namespace

Term constant_address(Writer& writer, std::uint64_t address) {
    if (array_of(address) >= writer.arrays.size()) {
        return {std::to_string(address), Precedence::primary, {Type::pointer}, address};
    }
    return moved_by_bytes(writer.syntax, writer.arrays[array_of(address)], offset_of(address));
}

Term element_address(Writer& writer, const Instruction& instruction) {
    const Term pointer = writer.read(instruction.operands[0]);
    const Term index = writer.read_as(instruction.operands[1], false);
    return advanced(writer.syntax, pointer, index, static_cast<std::int64_t>(instruction.operands[2].bits));
}

Term moved_by_bytes(Syntax& syntax, const Term& pointer, std::int64_t bytes) {
    return advanced(syntax, pointer, {.constant = 1}, bytes);
}

Term pointer_as(Syntax& syntax, Term pointer, const Target& target) {
    while (!pointer.target.rows.empty() && !pointer.index.empty()) {
        pointer = first_of_row(pointer);
    }
    if (!pointer.index.empty()) {
        pointer.text = "&" + subscripted(pointer);
        pointer.precedence = Precedence::unary;
        pointer.index.clear();
    }
    if (pointer.target != target || pointer.constant) {
        pointer.text = fmt::format("({}){}", syntax.pointer_to(target), pointer.within(Precedence::unary));
        pointer.precedence = Precedence::unary;
        pointer.target = target;
        pointer.constant.reset();
    }
    return pointer;
}

Term pointer_to(Syntax& syntax, const Term& pointer, const CType& element) {
    return pointer_as(syntax, pointer, {element, pointer.target.space, pointer.target.is_const});
}

Term plain_pointer(Syntax& syntax, const Term& pointer) {
    return pointer.constant ? pointer : pointer_to(syntax, pointer, pointer.target.element);
}

void write_load(Writer& writer, const Instruction& load) {
    Syntax& syntax = writer.syntax;
    const Term pointer = writer.read(load.operands[0]);
    std::optional<Term> value = place_of(syntax, pointer, load);
    if (!value) {
        const CType type = accessed_type(pointer, load);
        if (syntax.is_cuda()) {
            syntax.need_snippet("vload.cuh");
        }
        value = {fmt::format(fmt::runtime(syntax.pick("vload{0}(0, {2})", "vload<{1}, {0}>({2})")),
                             type.components, syntax.name_of(type), first_scalar(syntax, pointer, load)),
                 Precedence::primary, type};
    } else if (load.attributes.bypasses_l1 && syntax.is_cuda() && !load.attributes.is_volatile) {
        value = {fmt::format("__ldcg(&{})", value->text), Precedence::primary, value->type};
    }
    if (component_type(load) == Type::pointer) {
        value = pointer_as(syntax, {value->text, value->precedence, {Type::pointer}, 0}, {});
    }
    if (load.results.size() == 1) {
        return load.attributes.is_volatile ? writer.perform(load, *value)
                                           : writer.define(load.results[0], *value);
    }
    define_components(writer, load.results, *value);
}

void define_components(Writer& writer, const std::vector<Value>& results, const Term& value) {
    const Term vector = writer.hold(value, vector_name(writer, results[0]));
    for (unsigned index = 0; index < results.size(); ++index) {
        const Term component{.text = vector.text + writer.syntax.component(vector.type, index),
                             .type = vector.type.scalar(),
                             .target = {vector.type}};
        if (!writer.alias(results[index], component)) {
            writer.assign(results[index], component);
        }
    }
}

void write_store(Writer& writer, const Instruction& store) {
    Syntax& syntax = writer.syntax;
    const Term pointer = writer.read(store.operands[0]);
    std::vector<Term> values;
    for (std::size_t index = 1; index < store.operands.size(); ++index) {
        values.push_back(writer.read(store.operands[index]));
    }
    if (component_type(store) == Type::pointer) {
        values[0] = syntax.cast(pointer_as(syntax, values[0], {}), {Type::i64, true});
    }
    const std::optional<Term> place = place_of(syntax, pointer, store);
    const CType type = place ? place->type : accessed_type(pointer, store);
    const bool is_no_event = !type.opaque.empty() && values[0].constant;
    const std::string value = values.size() > 1 ? vector_text(syntax, type, values) : values[0].text;
    if (place) {
        const bool is_plain = values.size() == 1 && !is_no_event;
        return writer.statement(
            assignment(place->text, is_plain ? values[0] : Term{is_no_event ? "0" : value}));
    }
    if (syntax.is_cuda()) {
        syntax.need_snippet("vload.cuh");
    }
    writer.statement(fmt::format(fmt::runtime(syntax.pick("vstore{}({}, 0, {});", "vstore<{}>({}, {});")),
                                 values.size(), value, first_scalar(syntax, pointer, store)));
}

} // namespace stagesim::isa::exporting
