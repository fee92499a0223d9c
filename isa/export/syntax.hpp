#pragma once

#include "isa/export/export.hpp"

#include <set>

// Types, expressions and names as OpenCL C and CUDA spell them.
namespace stagesim::isa::exporting {

struct CType {
    Type type = Type::i32;
    bool is_unsigned = false;
    unsigned components = 1;
    /// The name of a struct or of event_t, and its size.
    std::string opaque;
    std::uint32_t opaque_bytes = 0;

    std::uint32_t bytes() const {
        return opaque.empty() ? size_of(type) * std::bit_ceil(components) : opaque_bytes;
    }
    CType scalar() const { return {type, is_unsigned}; }
    bool operator==(const CType&) const = default;
};

/// C's operator precedence, tightest first.
enum class Precedence { primary, unary, product, sum, shift, comparison, bits, logic, conditional };

/// What a pointer points to.
struct Target {
    CType element{Type::i8};
    Space space = Space::generic;
    bool is_const = false;
    /// The extents of an array of arrays, without the first.
    std::vector<std::uint64_t> rows;

    bool operator==(const Target&) const = default;
};

struct Term {
    std::string text;
    Precedence precedence = Precedence::primary;
    CType type;
    std::optional<std::uint64_t> constant;
    /// For a pointer. Its value is `text + index`, kept in two parts so that an access can be `text[index]`.
    Target target;
    std::string index;
    /// Set where `text` is a binary operation.
    std::string left_operand;
    /// Set where `text` is a cast from one integer type to another.
    std::string cast_operand;

    /// The text, in parentheses if it binds more loosely than `loosest`.
    std::string within(Precedence loosest) const { return precedence > loosest ? "(" + text + ")" : text; }
};

Term binary(const Term& left, std::string_view symbol, const Term& right, Precedence precedence,
            const CType& type);
Term negation(const Term& condition);
/// An assignment statement, shortened to `i += 4` if the value is `i + 4`.
std::string assignment(const std::string& place, const Term& value);

class Syntax {
public:
    explicit Syntax(Language language) : language_(language) {}

    bool is_cuda() const { return language_ == Language::cuda; }
    std::string_view pick(std::string_view opencl, std::string_view cuda) const {
        return is_cuda() ? cuda : opencl;
    }

    CType element_type(const ElementType& element);
    std::string name_of(const CType& type);
    std::string pointer_to(const Target& target);
    std::string type_of(const Term& term);
    std::string_view qualifier(Space space) const;
    /// The suffix that selects a vector's component: ".y" or ".s1".
    std::string component(const CType& vector, unsigned index) const;
    std::string vector_of(const CType& type, const std::vector<std::string>& components);

    Term literal(const CType& type, std::uint64_t bits);
    /// Adds a cast only where the type differs.
    Term cast(const Term& term, const CType& type);
    Term with_sign(const Term& term, bool is_unsigned);

    /// A unique identifier based on `wanted`.
    std::string new_name(std::string_view wanted);

    /// These put a file from snippets/, or literal text, before the kernel. Each text is added only once.
    void need_snippet(std::string_view name);
    void need(std::string text);
    const std::vector<std::string>& preamble() const { return preamble_; }
    /// The kernel uses more than OpenCL C 1.2.
    bool needs_opencl_3 = false;

private:
    bool is_built_in_vector(const CType& type) const;

    Language language_;
    std::set<std::string> names_;
    std::vector<std::string> preamble_;
};

std::string_view snippet(std::string_view name);
std::string string_literal(std::string_view text);

} // namespace stagesim::isa::exporting
