#pragma once

#include "isa/frontends/dsl/recording.hpp"

namespace stagesim::dsl::detail {

/// One call from the DSL's templates. It checks the operands and puts their instructions in source order,
/// since GCC evaluates operands from the right and Clang from the left.
class Operation {
public:
    Operation(std::span<const Input> inputs, Where where);
    Operation(Inputs inputs, Where where) : Operation(std::span(inputs), where) {}

    /// The operand, converted to the type that it asks for.
    Components operand(const Input& input) { return converted(input, input.type, Rounding::standard); }
    Components converted(const Input& input, Type type, Rounding rounding);
    Type type_held_by(const Input& input);
    /// The bounds of an access through exactly this pointer.
    std::vector<isa::Bound> bounds_of(const Input& pointer);
    /// The operand's expression if it is a temporary with instructions of its own, or else null.
    Expression* temporary(const Input& input);

    /// The listed components of a vector.
    template <class T>
    std::vector<T> pick(const std::vector<T>& vector, std::initializer_list<unsigned> components) const {
        std::vector<T> picked;
        for (const unsigned component : components) {
            if (component >= vector.size()) {
                recording.fail("this vector has no such component. They are numbered from 0.");
            }
            picked.push_back(vector[component]);
        }
        return picked;
    }

    /// Makes the operation's result. A component that is a variable's register is copied, since the variable
    /// may change.
    Handle result(Type type, Components components, Expression details = {});

    Recording& recording;
    /// Where on the tape the operation starts, temporaries included.
    std::size_t begin = 0;
    /// False if a helper function recorded statements between the operands, so that they could not be
    /// reordered.
    bool is_in_order = true;

private:
    void lend_line(const Expression& expression);
    void note_name(Expression& expression);
    void put_in_order(const std::vector<Expression*>& temporaries);

    /// Set if the operation has no source line: the tape position from which its instructions lack one.
    std::optional<std::size_t> lineless_from_;
};

} // namespace stagesim::dsl::detail
