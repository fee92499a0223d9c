#include "isa/passes/images/sampling.hpp"

#include <algorithm>

namespace stagesim::isa::passes {
namespace {

/// NVIDIA's cards keep eight bits of the fraction between two texels.
constexpr double weight_steps = 256;

Term has_mode(const Term& sampler, AddressMode mode) {
    return (sampler & sampler_bits::address_mode).equals(static_cast<double>(mode));
}

/// `a && b` and `a || b`. Unlike the bitwise operators, they fold where the first operand is a constant.
Term both(const Term& first, const Term& second) {
    return first.choose(second, 0);
}

Term either(const Term& first, const Term& second) {
    return first.choose(first.constant(1), second);
}

/// One coordinate, and what its sampler makes of it.
class Axis {
public:
    Axis(const Term& sampler, const Term& coordinate, const Term& size)
        : size_(size), has_border_(has_mode(sampler, AddressMode::border)), wraps_(has_border_.constant(0)),
          position_(coordinate) {
        if (!is_float(coordinate.type())) {
            return;
        }
        const Term is_normalized = (sampler & sampler_bits::normalized).differs_from(0);
        wraps_ = both(is_normalized, has_mode(sampler, AddressMode::repeat));
        const Term wrapped = coordinate - coordinate.apply(Opcode::floor);
        const Term mirrored = (coordinate - (coordinate * 0.5).apply(Opcode::rint) * 2).abs();
        const Term unwrapped = has_mode(sampler, AddressMode::mirrored_repeat).choose(mirrored, coordinate);
        const Term share = wraps_.choose(wrapped, unwrapped);
        position_ = is_normalized.choose(share * size.convert(Type::f32), coordinate);
    }

    /// The coordinate in texels.
    const Term& position() const { return position_; }
    const Term& has_border() const { return has_border_; }
    Term nearest() const { return is_float(position_.type()) ? floor_of(position_) : position_; }

    /// The index of the texel to read. It lies outside the image only if that is to give the border.
    Term addressed(const Term& index) const {
        const Term from_below = (index < 0).choose(index + size_, index);
        const Term wrapped = (index >= size_).choose(index - size_, from_below);
        return has_border_.choose(index, wraps_.choose(wrapped, index).max(0).min(size_ - 1));
    }

    /// Far outside the image it saturates, with room to add one.
    static Term floor_of(const Term& position) {
        const Term index = position.convert(Type::i32, true, Rounding::down);
        return index.min(index.highest_integer() - 1);
    }

private:
    Term size_;
    Term has_border_;
    Term wraps_;
    Term position_;
};

class Sampling {
public:
    Sampling(ImageView& image, std::span<const Value> samplers, std::span<const Value> coordinates)
        : image_(image), may_leave_(image.term(Value::predicate(false))) {
        image.prepare();
        if (has_layers(image.shape)) {
            const Term layer =
                image.term(coordinates.back()).convert(Type::i32, true, Rounding::nearest_even);
            place_[2] = layer.max(0).min(image.size(2) - 1).value();
        }
        for (unsigned axis = 0; axis < samplers.size(); ++axis) {
            axes_.emplace_back(image.term(samplers[axis]), image.term(coordinates[axis]), image.size(axis));
            may_leave_ = either(may_leave_, axes_.back().has_border());
        }
    }

    /// Without an addressing mode, the coordinates must lie in the image. A filter may reach to its very
    /// edge.
    void report_if_outside(const Term& sampler, const Term& is_linear) {
        TexelPlace place = place_;
        Term is_outside = may_leave_.constant(0);
        for (unsigned axis = 0; axis < axes_.size(); ++axis) {
            const Term index = axes_[axis].nearest();
            const Term& position = axes_[axis].position();
            const Term is_on_edge =
                both(is_linear, position.equals(image_.size(axis).convert(position.type())));
            is_outside = either(is_outside, both(~is_on_edge, index.as_unsigned() >= image_.size(axis)));
            place[axis] = index.value();
        }
        image_.report_if(both(has_mode(sampler, AddressMode::none), is_outside), ImageProblem::read_outside,
                         place);
    }

    Color nearest() {
        TexelPlace place = place_;
        for (unsigned axis = 0; axis < axes_.size(); ++axis) {
            place[axis] = axes_[axis].addressed(axes_[axis].nearest()).value();
        }
        return read(place);
    }

    Color linear() {
        std::vector<std::array<Neighbour, 2>> neighbours;
        neighbours.reserve(axes_.size());
        for (const Axis& axis : axes_) {
            neighbours.push_back(neighbours_along(axis));
        }
        std::vector<Term> sums;
        for (unsigned corner = 0; corner < 1U << axes_.size(); ++corner) {
            TexelPlace place = place_;
            std::optional<Term> weight;
            for (unsigned axis = 0; axis < axes_.size(); ++axis) {
                const Neighbour& neighbour = neighbours[axis][corner >> axis & 1U];
                place[axis] = neighbour.index.value();
                weight = weight ? *weight * neighbour.weight : neighbour.weight;
            }
            add_weighted(sums, read(place), *weight);
        }
        Color color(sums.size());
        std::ranges::transform(sums, color.begin(), [](const Term& sum) { return sum.bits().value(); });
        return color;
    }

private:
    struct Neighbour {
        Term index;
        Term weight;
    };

    std::array<Neighbour, 2> neighbours_along(const Axis& axis) const {
        const Term from_centre = axis.position() - 0.5;
        Term fraction = from_centre - from_centre.apply(Opcode::floor);
        if (image_.is_texture()) {
            fraction = (fraction * weight_steps + 0.5).apply(Opcode::floor) * (1 / weight_steps);
        }
        const Term lower = Axis::floor_of(from_centre);
        return {{{axis.addressed(lower), fraction.constant(1) - fraction},
                 {axis.addressed(lower + 1), fraction}}};
    }

    void add_weighted(std::vector<Term>& sums, const Color& color, const Term& weight) const {
        for (std::size_t component = 0; component < color.size(); ++component) {
            const Term share = weight * image_.term(color[component]).reinterpret(Type::f32);
            if (component < sums.size()) {
                sums[component] = sums[component] + share;
            } else {
                sums.push_back(share);
            }
        }
    }

    Color read(const TexelPlace& place) {
        return image_.read(place, either(~may_leave_, image_.is_inside(place)).value());
    }

    ImageView& image_;
    std::vector<Axis> axes_;
    /// Whether any axis has a border.
    Term may_leave_;
    /// Holds the layer, and zeros for the axes that the image lacks.
    TexelPlace place_{};
};

} // namespace

Term repeats(const Term& sampler) {
    return (sampler & sampler_bits::address_mode) >= static_cast<double>(AddressMode::repeat);
}

Color sample(ImageView& image, std::span<const Value> samplers, std::span<const Value> coordinates,
             bool may_filter) {
    Builder& builder = image.builder;
    Sampling sampling(image, samplers, coordinates);
    const Term sampler = image.term(samplers.front());
    const Term is_linear =
        both(image.term(Value::predicate(may_filter && is_float(coordinates.front().type))),
             (sampler & sampler_bits::linear).differs_from(0));
    if (!image.is_texture()) {
        sampling.report_if_outside(sampler, is_linear);
    }
    if (is_linear.value().is_immediate()) {
        return is_linear.value().bits != 0 ? sampling.linear() : sampling.nearest();
    }
    const std::array arms{builder.add_block(), builder.add_block()};
    const BlockId afterwards = builder.add_block();
    builder.branch(is_linear.value(), arms[0], arms[1]);
    Color color;
    for (const BlockId arm : arms) {
        builder.move_to(arm);
        const Color own = arm == arms[0] ? sampling.linear() : sampling.nearest();
        for (std::size_t component = 0; component < own.size(); ++component) {
            if (component == color.size()) {
                color.push_back(builder.program().add_register(Type::i32));
            }
            builder.assign(color[component], own[component]);
        }
        builder.jump(afterwards);
    }
    builder.move_to(afterwards);
    return color;
}

} // namespace stagesim::isa::passes
