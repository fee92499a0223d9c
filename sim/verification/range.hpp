#pragma once

#include "sim/inputs/formula.hpp"

#include <stagesim/verify.hpp>

namespace stagesim::sim::verification {

/// A number, or a size of the launch, that takes each of several values.
struct Axis {
    std::string name;
    std::int64_t low = 0;
    std::int64_t high = 0;
    std::int64_t step = 1;

    std::uint64_t count() const { return (static_cast<std::uint64_t>(high) - low) / step + 1; }
    std::int64_t at(std::uint64_t position) const { return static_cast<std::int64_t>(low + position * step); }
};

/// For each axis, the position of its value.
using Point = std::vector<std::uint64_t>;

/// A buffer that may hold anything within its bounds.
struct FreeBuffer {
    std::string name;
    /// What its argument has around the form and the count, as in "ro:" and "@16".
    std::string mark;
    std::string count;
    std::string offset;
    std::optional<std::pair<double, double>> bounds;

    std::string argument(std::string_view contents) const { return mark + std::string(contents) + offset; }
};

/// One launch of a range.
struct Instance {
    LaunchSizes sizes;
    LaunchSizes reference_sizes;
    /// The arguments that are text. A free buffer has zeros here.
    std::map<std::string, std::string> arguments;
    std::vector<FreeBuffer> free_buffers;
    /// The numbers among the arguments and the sizes, by their names.
    inputs::FormulaScope scope;
};

/// Arguments and sizes with ranges and formulas in them.
class Range {
public:
    /// Throws an Error for an empty range, or for a formula that cannot be read.
    Range(const Arguments& arguments, const VerifyOptions& options);

    const std::vector<Axis>& axes() const { return axes_; }
    /// The number of points. It stops at the largest number.
    std::uint64_t size() const;
    /// The first axis varies fastest.
    Point point_at(std::uint64_t index) const;
    /// It wraps around in a range too large to be counted.
    std::uint64_t index_of(const Point& point) const;
    Instance at(const Point& point) const;

    /// "n=65, block=32"
    std::string values_text(const Point& point) const;
    /// "n=1..300, any contents of in"
    std::string text() const;

private:
    /// A number in an argument or a size.
    struct Term {
        /// For an error: "--global", "argument in".
        std::string place;
        std::string formula;
        std::optional<std::size_t> axis{};
        /// What formulas call it.
        std::vector<std::string> names{};
        /// The least that it may be, if it must be a whole number.
        std::optional<double> least{};
    };

    /// Text with at most one term in it.
    struct Piece {
        std::string before;
        std::optional<std::size_t> term{};
        std::string after{};
    };

    struct Free {
        FreeBuffer buffer;
        Piece count;
        std::optional<std::pair<std::size_t, std::size_t>> bounds;
    };

    std::size_t add_term(Term term);
    /// Makes an axis if the text is a range.
    std::size_t add_range_or_formula(Term term, const std::string& axis_name);
    void add_argument(const std::string& name, std::string_view text, const Arguments& arguments);
    bool add_buffer(const std::string& name, std::string_view text);
    void add_sizes(const LaunchSizes& sizes, bool is_of_reference, const Arguments& arguments);
    void order_terms();
    double value_of(const Term& term, const Point& point, inputs::FormulaScope& scope) const;

    std::vector<Axis> axes_;
    std::vector<Term> terms_;
    /// The positions of the terms, each after those that it names.
    std::vector<std::size_t> order_;
    std::map<std::string, Piece> arguments_;
    std::vector<Free> free_;
    struct Size {
        std::string LaunchSizes::* member = nullptr;
        bool is_of_reference = false;
        std::vector<Piece> dimensions;
    };
    std::vector<Size> sizes_;
};

} // namespace stagesim::sim::verification
