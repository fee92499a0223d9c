#pragma once

#include "isa/frontends/dsl/kernel_body.hpp"
#include "isa/frontends/dsl/source_text.hpp"
#include "isa/frontends/dsl/tape.hpp"
#include "isa/program/builder.hpp"

#include <stagesim/dsl/recorder.hpp>

#include <deque>
#include <set>
#include <span>

namespace stagesim::dsl::detail {

using Components = std::vector<isa::Value>;

/// Where an assignment goes: to registers, or else to memory.
struct Target {
    Components registers;
    isa::Value address;
    isa::Attributes attributes;
    /// The components of the element at `address` that are assigned.
    std::vector<unsigned> components;
    /// The size of the whole element.
    std::uint32_t bytes = 0;
    std::vector<isa::Bound> bounds;
};

/// What a Handle stands for.
struct Expression {
    Type type;
    Components components;
    isa::LocationId location = 0;
    unsigned block = 0;
    /// The stretch of the tape that computes it, temporaries included.
    std::size_t begin = 0;
    std::size_t end = 0;
    /// The value was used through a C++ name, so it no longer counts as a temporary.
    bool is_named = false;
    /// The tape position from which it was recorded without a line, as `!x` is. It takes the line of its
    /// first use.
    std::optional<std::size_t> lineless_from;
    /// The range of register numbers that its own instructions write.
    isa::RegisterId first_register = 0;
    isa::RegisterId end_register = 0;
    std::optional<Target> target;
    /// Set for a product of floats, so that an addition can fuse it into an fma.
    Components left_factor;
    Components right_factor;
    bool is_negated = false;
    /// For a pointer, the rows and member arrays through which it was reached, the outermost first.
    std::vector<isa::Bound> bounds;
    /// The pointer is a row or a member array itself, rather than the address of an element.
    bool is_whole_part = false;
    /// Where on its line it was made.
    std::size_t column = 0;
};

/// An If, an Else or a loop of the source. Block 0 is the kernel's body. Its number is also its
/// isa::LexicalScopeId.
struct SourceBlock {
    isa::LocationId location = 0;
    bool is_loop = false;
    bool is_open = true;
    /// The instruction that advances a For loop's counter.
    std::optional<isa::Instruction> step;
};

/// The state of one kernel while its body runs. While it exists, it is the thread's current recording.
class Recording {
public:
    Recording(std::string_view name, std::uint64_t instruction_limit);
    ~Recording();
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

    /// Returns the thread's recording, with `where` as its current line. Throws an Error if there is none.
    static Recording& at(Where where);
    static Recording* current();

    /// Throws an Error about the current line.
    [[noreturn]] void fail(std::string_view message) const;
    /// The source lines from the location's line to the end of its file.
    std::span<const std::string> lines_from(isa::LocationId location) const;
    std::string_view line_at(isa::LocationId location) const;
    /// The one that a column of the line lies in, or null if the line declares nothing.
    const Declarator* declarator_at(isa::LocationId location, std::size_t column);
    /// The name in whose initializer a value was made; empty if it was in none.
    std::string name_for(const Expression& expression);

    /// Returns the handle's expression. Fails if the value belongs to another kernel or to a closed block.
    Expression& find(Handle handle);
    Handle add(Expression expression);
    void name_registers(const Components& components, Type type, const std::string& name);

    void append(Entry entry);
    void append(isa::Instruction instruction) { append(Entry{.instruction = std::move(instruction)}); }
    void mark(Entry::Kind kind, Components condition = {});
    isa::Value emit(isa::Opcode opcode, isa::Type type, Components operands, isa::Attributes attributes = {});
    /// Removes the read or the multiplication that was recorded for a temporary.
    void take_back(const Expression& expression);
    /// Marks the end of a statement, so that nothing recorded before it is reordered.
    void end_statement() { statements_end = tape.size(); }

    isa::Value add_variable(isa::Type type);
    bool is_variable(const isa::Value& value) const;

    isa::Program finish();

    isa::Program program;
    /// For arrays, parameters and locations. Instructions go to the tape.
    isa::Builder builder{program};
    Tape tape;
    std::size_t statements_end = 0;
    std::vector<SourceBlock> blocks{1};
    std::vector<unsigned> open_blocks{0};
    /// The factor that `unroll` gave for the next loop.
    std::uint32_t unroll = isa::Block::unroll_unspecified;
    /// For each array of variables on the current line, how many elements it has declared.
    std::map<const Declarator*, std::size_t> elements_declared;
    /// The lines of blocks whose text has been searched for mistakes.
    std::set<isa::LocationId> searched_lines;

private:
    void move_to(Where where);
    std::uint32_t line_of_call(const char* signature);
    [[noreturn]] void fail_for_size();

    std::uint32_t number_;
    std::uint64_t instruction_limit_;
    Recording* outer_;
    std::deque<Expression> expressions_;
    std::vector<bool> variable_registers_;
    std::vector<std::vector<std::string>> lines_;
    /// The kernel's own lines, which are in the first file.
    LineRange body_;
    std::size_t column_ = 0;
    /// For each helper's signature, the result of line_of_call.
    std::map<std::string_view, std::uint32_t> lines_of_calls_;
    std::map<isa::LocationId, std::vector<Declarator>> declarators_;
};

} // namespace stagesim::dsl::detail
