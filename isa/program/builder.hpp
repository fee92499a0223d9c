#pragma once

#include "isa/program/program.hpp"

#include <map>

namespace stagesim::isa {

/// Appends instructions to a program. It never folds, merges or drops one.
class Builder {
public:
    /// Continues at the end of the last block, or starts the entry block of an empty program.
    explicit Builder(Program& program);

    Program& program() { return program_; }

    BlockId add_block();
    void move_to(BlockId block) { block_ = block; }
    BlockId block() const { return block_; }
    bool is_terminated() const;

    /// Returns the id of a source location. Equal locations share one id.
    LocationId intern(const Location& location);
    /// Sets the source location of the instructions that follow.
    void set_location(LocationId location) { location_ = location; }
    LocationId location() const { return location_; }

    /// Notes that the source uses something at the current location that needs this compute capability.
    void require(std::string_view name, unsigned compute_capability);

    /// Returns the array's address.
    Value add_array(Array array);
    /// A scalar parameter returns its value, and an array parameter the address of the array made for it.
    Value add_scalar_parameter(std::string name, ElementType element);
    Value add_array_parameter(std::string name, Parameter::Kind kind, Space space, ElementType element);
    /// An image parameter returns its number, and a sampler its value.
    Value add_image_parameter(std::string name, ImageType type);
    Value add_sampler_parameter(std::string name);
    /// Marks the program as needing a cooperative launch, and returns the operand of its grid barriers.
    Value grid_barrier_counter();

    /// Appends an instruction at the current location.
    void append(Instruction instruction);
    /// Appends an instruction whose result is a new register.
    Value emit(Opcode opcode, Type result, std::vector<Value> operands, Attributes attributes = {});
    /// Appends an instruction that has no result.
    void effect(Opcode opcode, std::vector<Value> operands = {}, Attributes attributes = {});
    void assign(Value destination, Value source);
    Value element_address(Value base, Value index, std::int64_t stride);
    std::vector<Value> load(Type type, unsigned components, Value address, Attributes attributes);
    void store(Value address, const std::vector<Value>& components, Attributes attributes);

    void jump(BlockId target);
    void branch(Value condition, BlockId if_true, BlockId if_false);
    void exit();

private:
    Program& program_;
    BlockId block_ = 0;
    LocationId location_ = 0;
    std::map<Location, LocationId> known_locations_;
};

/// The element type of a scalar or a vector, named as in OpenCL C. Three components take as much memory as
/// four.
ElementType element_type(Type type, bool is_unsigned = false, unsigned components = 1);

} // namespace stagesim::isa
