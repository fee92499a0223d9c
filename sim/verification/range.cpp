#include "sim/verification/range.hpp"

#include "sim/inputs/launch_sizes.hpp"
#include "sim/inputs/text.hpp"
#include "sim/inputs/untyped.hpp"
#include "sim/report/wording.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>
#include <numeric>

namespace stagesim::sim::verification {
namespace {

constexpr std::string_view range_sign = "..";
/// Formulas compute in doubles, which count exactly up to here.
constexpr double largest_whole = 0x1p53;

std::optional<double> as_number(std::string_view text) {
    const std::string copy(text);
    char* end = nullptr;
    const double number = std::strtod(copy.c_str(), &end);
    return !copy.empty() && *end == '\0' ? std::optional(number) : std::nullopt;
}

/// The pieces between commas, except for those within brackets.
std::vector<std::string_view> split_outside_brackets(std::string_view text) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t position = 0; position <= text.size(); ++position) {
        const char letter = position < text.size() ? text[position] : '\0';
        depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
        if (position == text.size() || (letter == ',' && depth == 0)) {
            parts.push_back(inputs::trim(text.substr(start, position - start)));
            start = position + 1;
        }
    }
    return parts;
}

/// "LO..HI" or "LO..HI:STEP"
Axis parse_axis(std::string name, std::string_view text) {
    const auto whole = [&](std::string_view part) {
        const std::optional<double> number = as_number(inputs::trim(part));
        if (!number || *number != std::floor(*number) || std::abs(*number) > largest_whole) {
            throw Error(fmt::format(
                "{}={} is not a range of whole numbers: write it like 1..300, or 32..256:32", name, text));
        }
        return static_cast<std::int64_t>(*number);
    };
    const std::size_t sign = text.find(range_sign);
    const std::size_t colon = std::min(text.find(':', sign), text.size());
    const std::size_t after = sign + range_sign.size();
    Axis axis{name, whole(text.substr(0, sign)), whole(text.substr(after, colon - after)),
              colon < text.size() ? whole(text.substr(colon + 1)) : 1};
    if (axis.low > axis.high || axis.step < 1) {
        throw Error(fmt::format("the range {}={} is empty: put its lower end first, and any step above 0",
                                name, text));
    }
    return axis;
}

std::string number_text(double number) {
    const bool is_whole = number == std::floor(number) && std::abs(number) <= largest_whole;
    return is_whole ? std::to_string(static_cast<std::int64_t>(number)) : fmt::format("{}", number);
}

bool names_size(std::string_view text) {
    return std::ranges::any_of(inputs::size_flags, [&](const inputs::SizeFlag& flag) {
        return text.starts_with(flag.name.substr(2));
    });
}

} // namespace

std::size_t Range::add_term(Term term) {
    terms_.push_back(std::move(term));
    return terms_.size() - 1;
}

std::size_t Range::add_range_or_formula(Term term, const std::string& axis_name) {
    if (term.formula.find(range_sign) != std::string::npos) {
        term.axis = axes_.size();
        axes_.push_back(parse_axis(axis_name, term.formula));
    }
    return add_term(std::move(term));
}

/// Returns whether the text has the form "[MARK:]FORM:[TYPE:]COUNT[:MORE][@K]".
bool Range::add_buffer(const std::string& name, std::string_view text) {
    constexpr auto forms =
        std::to_array<std::string_view>({"any", "zeros", "noinit", "fill", "iota", "random", "local"});
    const std::size_t at = std::min(text.rfind('@'), text.size());
    const std::vector<std::string_view> words = inputs::split(text.substr(0, at), ':');
    const std::size_t form = words[0] == "ro" || words[0] == "wo" ? 1 : 0;
    if (form + 1 >= words.size() || std::ranges::count(forms, words[form]) == 0) {
        return false;
    }
    const std::size_t count =
        form + (form + 2 < words.size() && inputs::find_element(words[form + 1]) ? 2 : 1);
    const auto joined = [&](std::size_t begin, std::size_t end) {
        return fmt::format("{}", fmt::join(std::span(words).subspan(begin, end - begin), ":"));
    };
    const std::string place = "argument " + name;
    const std::size_t term = add_term({.place = place, .formula = std::string(words[count]), .least = 0});
    const std::string more = joined(count + 1, words.size());
    if (words[form] != "any") {
        arguments_[name] = {joined(0, count) + ":", term,
                            (more.empty() ? "" : ":" + more).append(text.substr(at))};
        return true;
    }
    Free& free = free_.emplace_back(Free{
        {.name = name, .mark = form == 0 ? "" : joined(0, 1) + ":", .offset = std::string(text.substr(at))},
        {count > form + 1 ? joined(form + 1, count) + ":" : "", term}});
    if (const std::size_t sign = more.find(range_sign); sign != std::string::npos) {
        free.bounds = {add_term({place, more.substr(0, sign)}),
                       add_term({place, more.substr(sign + range_sign.size())})};
    } else if (!more.empty()) {
        throw Error(
            fmt::format("argument {}={}: write the bounds of its contents like any:256:0..9", name, text));
    }
    return true;
}

void Range::add_argument(const std::string& name, std::string_view text, const Arguments& arguments) {
    arguments_[name] = {std::string(text)};
    if (inputs::extension_of(text) == ".npy" || add_buffer(name, text)) {
        return;
    }
    Term term{.place = "argument " + name, .formula = std::string(text), .names = {name}};
    if (const std::optional<double> number = as_number(text)) {
        // Its text stays as it is, since a double may not hold it.
        if (std::isfinite(*number)) {
            term.formula = number_text(*number);
            add_term(std::move(term));
        }
        return;
    }
    const bool is_range = text.find(range_sign) != std::string_view::npos;
    const bool has_other_form =
        text.find_first_of(":@") != std::string_view::npos || split_outside_brackets(text).size() > 1;
    const bool has_operator =
        text.find_first_of("+*/%(") != std::string_view::npos || text.find('-', 1) != std::string_view::npos;
    const bool is_name = arguments.contains(std::string(text)) || names_size(text);
    if (is_range || (!has_other_form && (has_operator || is_name))) {
        arguments_[name] = {"", add_range_or_formula(std::move(term), name)};
    }
}

void Range::add_sizes(const LaunchSizes& sizes, bool is_of_reference, const Arguments& arguments) {
    for (const auto& [flag, member] : inputs::size_flags) {
        std::string text = sizes.*member;
        if (text.find_first_not_of("0123456789x") == std::string::npos) {
            std::ranges::replace(text, 'x', ',');
        } else if (member == &LaunchSizes::shared &&
                   text.find_first_not_of("0123456789KMGkmg") == std::string::npos) {
            text = std::to_string(inputs::parse_quantity(text));
        }
        const std::vector<std::string_view> parts =
            text.empty() ? std::vector<std::string_view>() : split_outside_brackets(text);
        Size& size = sizes_.emplace_back(Size{member, is_of_reference});
        const std::string name(flag.substr(2));
        for (std::size_t dimension = 0; dimension < parts.size(); ++dimension) {
            const std::string with_dimension = fmt::format("{}_{}", name, static_cast<char>('x' + dimension));
            const bool may_be_zero = member == &LaunchSizes::shared || member == &LaunchSizes::offset;
            Term term{.place = is_of_reference ? "the reference's " + name : std::string(flag),
                      .formula = std::string(parts[dimension]),
                      .least = may_be_zero ? 0 : 1};
            for (const std::string& each : {with_dimension, dimension == 0 ? name : with_dimension}) {
                term.names.insert(term.names.end(), is_of_reference || arguments.contains(each) ? 0 : 1,
                                  each);
            }
            size.dimensions.push_back(
                {dimension == 0 ? "" : ",",
                 add_range_or_formula(std::move(term), parts.size() == 1 ? name : with_dimension)});
        }
    }
}

/// A formula may name any other number, so each is tried until all have a value.
void Range::order_terms() {
    std::vector<std::size_t> waiting(terms_.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    inputs::FormulaScope scope;
    while (!waiting.empty()) {
        std::string failure;
        const auto can_be_evaluated = [&](std::size_t position) {
            const Term& term = terms_[position];
            try {
                if (!term.axis) {
                    inputs::check_formula(term.formula, scope);
                }
            } catch (const Error& error) {
                failure = fmt::format("{}: {}", term.place, error.what());
                return false;
            }
            for (const std::string& name : term.names) {
                scope.numbers[name] = 0;
            }
            order_.push_back(position);
            return true;
        };
        if (std::erase_if(waiting, can_be_evaluated) == 0) {
            throw Error(failure);
        }
    }
}

Range::Range(const Arguments& arguments, const VerifyOptions& options) {
    for (const auto& [name, argument] : arguments) {
        if (const auto* const text = std::get_if<std::string>(&argument.value())) {
            add_argument(name, inputs::trim(*text), arguments);
        }
    }
    add_sizes(options.sizes, false, arguments);
    add_sizes(options.reference_sizes, true, arguments);
    order_terms();
}

std::uint64_t Range::size() const {
    std::uint64_t points = 1;
    for (const Axis& axis : axes_) {
        if (__builtin_mul_overflow(points, axis.count(), &points)) {
            return std::numeric_limits<std::uint64_t>::max();
        }
    }
    return points;
}

Point Range::point_at(std::uint64_t index) const {
    Point point;
    for (const Axis& axis : axes_) {
        point.push_back(index % axis.count());
        index /= axis.count();
    }
    return point;
}

std::uint64_t Range::index_of(const Point& point) const {
    std::uint64_t index = 0;
    for (std::size_t axis = axes_.size(); axis-- > 0;) {
        index = index * axes_[axis].count() + point[axis];
    }
    return index;
}

double Range::value_of(const Term& term, const Point& point, inputs::FormulaScope& scope) const {
    double value = 0;
    try {
        value = term.axis ? static_cast<double>(axes_[*term.axis].at(point[*term.axis]))
                          : inputs::evaluate_each(term.formula, scope, 1).front();
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", term.place, error.what()));
    }
    if (term.least && (value < *term.least || value != std::floor(value) || value > largest_whole)) {
        throw Error(fmt::format("{}: \"{}\" is {}, and must be a whole number from {} on", term.place,
                                term.formula, number_text(value), *term.least));
    }
    for (const std::string& name : term.names) {
        scope.numbers[name] = value;
    }
    return value;
}

Instance Range::at(const Point& point) const {
    Instance instance;
    std::vector<double> values(terms_.size());
    for (const std::size_t term : order_) {
        values[term] = value_of(terms_[term], point, instance.scope);
    }
    const auto text_of = [&](const Piece& piece) {
        return piece.before + (piece.term ? number_text(values[*piece.term]) : "") + piece.after;
    };
    for (const auto& [name, piece] : arguments_) {
        instance.arguments[name] = text_of(piece);
    }
    for (const Free& free : free_) {
        FreeBuffer& buffer = instance.free_buffers.emplace_back(free.buffer);
        buffer.count = text_of(free.count);
        instance.arguments[buffer.name] = buffer.argument("zeros:" + buffer.count);
        if (free.bounds) {
            buffer.bounds = {values[free.bounds->first], values[free.bounds->second]};
        }
    }
    for (const Size& size : sizes_) {
        for (const Piece& dimension : size.dimensions) {
            (size.is_of_reference ? instance.reference_sizes : instance.sizes).*size.member +=
                text_of(dimension);
        }
    }
    return instance;
}

std::string Range::values_text(const Point& point) const {
    std::vector<std::string> values(axes_.size());
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        values[axis] = fmt::format("{}={}", axes_[axis].name, axes_[axis].at(point[axis]));
    }
    return fmt::format("{}", fmt::join(values, ", "));
}

std::string Range::text() const {
    std::vector<std::string> parts;
    for (const Term& term : terms_) {
        if (term.axis) {
            parts.push_back(fmt::format("{}={}", axes_[*term.axis].name, term.formula));
        }
    }
    std::vector<std::string> names;
    for (const Free& free : free_) {
        names.push_back(free.buffer.name);
        if (free.bounds) {
            names.back() += fmt::format(" ({}..{})", terms_[free.bounds->first].formula,
                                        terms_[free.bounds->second].formula);
        }
    }
    if (!names.empty()) {
        parts.push_back("any contents of " + report::listed(names));
    }
    return parts.empty() ? "one launch, with the contents given" : fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace stagesim::sim::verification
