#include "sim/report/page/steps_data.hpp"

#include "isa/program/evaluate.hpp"

#include <fmt/format.h>

#include <cmath>

namespace stagesim::sim::page {
namespace {

using history::Effect;
using report::Json;

std::string mask_text(memory::LaneMask lanes) {
    return fmt::format("{:x}", lanes);
}

std::string pointer_text(const history::StepLog& log, std::uint64_t address) {
    constexpr std::size_t longest_name = 14;
    if (address == 0) {
        return "null";
    }
    const history::LoggedArray& array = log.arrays[isa::array_of(address)];
    return fmt::format("{}{:+}", array.name.substr(0, longest_name),
                       isa::offset_of(address) / array.element.bytes);
}

/// What JavaScript's numbers cannot hold is given as text.
Json value_json(const history::StepLog& log, isa::Type type, bool is_unsigned, std::uint64_t bits) {
    constexpr std::int64_t largest_exact = std::int64_t{1} << std::numeric_limits<double>::digits;
    if (type == isa::Type::pointer) {
        return pointer_text(log, bits);
    }
    if (isa::is_float(type)) {
        const double number = isa::float_value(type, bits);
        const std::string text =
            type == isa::Type::f64 ? fmt::format("{}", number) : fmt::format("{:.7g}", number);
        return std::isfinite(number) ? Json(std::strtod(text.c_str(), nullptr)) : Json(text);
    }
    if (is_unsigned || type == isa::Type::predicate) {
        return bits < largest_exact ? Json(bits) : Json(std::to_string(bits));
    }
    const std::int64_t number = isa::sign_extend(bits, type);
    return number > -largest_exact && number < largest_exact ? Json(number) : Json(std::to_string(number));
}

Json progression_json(Json first, std::int64_t step, std::size_t count) {
    return {{"from", std::move(first)}, {"step", step}, {"count", count}};
}

Json list_json(const std::vector<std::int64_t>& numbers) {
    return history::is_progression(numbers)
               ? progression_json(numbers[0], numbers[1] - numbers[0], numbers.size())
               : Json(numbers);
}

Json values_json(const history::StepLog& log, const Effect& effect) {
    Json values = Json::array();
    for (std::size_t entry = 0; entry < effect.values.size(); ++entry) {
        const isa::Field field = effect.kind == Effect::Kind::assignment
                                     ? isa::Field{log.variables[effect.target].type,
                                                  log.variables[effect.target].source.is_unsigned}
                                     : log.arrays[effect.target].field_of(effect.cells[entry]);
        values.push_back(value_json(log, field.type, field.is_unsigned, effect.values[entry]));
    }
    if (std::ranges::all_of(values, &Json::is_number_integer)) {
        return list_json(values);
    }
    const bool are_equal = std::ranges::count(values, values.front()) == std::ssize(values);
    return are_equal ? progression_json(values.front(), 0, values.size()) : values;
}

Json effect_json(const history::StepLog& log, const Effect& effect) {
    Json rare = Json::object();
    if (effect.out_of_bounds != 0) {
        rare["outside"] = mask_text(effect.out_of_bounds);
    }
    if (effect.stale != 0) {
        rare["stale"] = mask_text(effect.stale);
    }
    if (effect.kind == Effect::Kind::copy) {
        rare.update({{"source", effect.source}, {"sourceCells", list_json(effect.source_cells)}});
    }
    if (effect.in_flight_until) {
        rare["until"] = *effect.in_flight_until;
    }
    return Json::array({effect.kind, effect.target, mask_text(effect.lanes), list_json(effect.cells),
                        values_json(log, effect), std::move(rare)});
}

/// What follows an element's name for each of its scalars. Empty for an element of very many.
std::vector<std::string> part_names(const isa::ElementType& element) {
    constexpr std::size_t most_parts = 16;
    if (element.fields.size() == 1 || element.fields.size() > most_parts) {
        return {};
    }
    std::vector<std::string> names = isa::component_paths(element.fields.size());
    for (const isa::MemberName& member : element.member_names) {
        if (const auto field = std::ranges::find(element.fields, member.offset, &isa::Field::offset);
            field != element.fields.end()) {
            names[field - element.fields.begin()] = "." + member.name;
        }
    }
    return names;
}

Json array_json(const history::LoggedArray& array) {
    return {{"name", array.name},
            {"space", name_of(array.space)},
            {"shape", array.shape},
            {"scalars", array.element.fields.size()},
            {"parts", part_names(array.element)},
            {"size", array.cell_at(static_cast<std::int64_t>(array.bytes))}};
}

Json mark_json(const history::StepMark& mark) {
    Json json{{"step", mark.step}, {"role", mark.role}};
    if (mark.lane) {
        json["lane"] = *mark.lane;
    }
    if (mark.entry) {
        json.update({{"effect", mark.entry->first}, {"entry", mark.entry->second}});
    }
    return json;
}

} // namespace

report::Json steps_json(const history::StepLog& log) {
    const auto step_json = [&](const history::LineStep& step) {
        return Json::array(
            {step.wavefront, mask_text(step.lanes), step.file, step.line, step.is_barrier ? 1 : 0,
             report::json_array(step.effects,
                                [&](const Effect& effect) { return effect_json(log, effect); })});
    };
    const auto variable_json = [](const history::LoggedVariable& variable) {
        return Json{{"name", variable.source.name}, {"line", variable.source.line}};
    };
    Json json{{"width", log.wavefront_width},
              {"items", log.group_size.count()},
              {"files", log.files},
              {"variables", report::json_array(log.variables, variable_json)},
              {"arrays", report::json_array(log.arrays, array_json)},
              {"steps", report::json_array(log.steps, step_json)},
              {"firstWhole", log.first_whole_step},
              {"hasPeers", log.has_peers},
              {"truncated", log.is_truncated},
              {"marks", report::json_array(log.marks, mark_json)}};
    if (log.finding) {
        json["finding"] = {{"kind", log.finding->kind}, {"message", log.finding->message}};
    }
    return json;
}

} // namespace stagesim::sim::page
