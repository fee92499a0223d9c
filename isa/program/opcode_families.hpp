#pragma once

#include "isa/program/opcode.hpp"

// An enumeration for each family of opcodes. Code that gives a family its meaning switches over it without a
// `default`, so a new row of the table does not compile until every such place handles it.
namespace stagesim::isa {

#define STAGESIM_MEMBER(name, ...) name = static_cast<std::uint8_t>(Opcode::name),

enum class ConversionOpcode : std::uint8_t {
#define CONVERSION STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

enum class QueryOpcode : std::uint8_t {
#define QUERY STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

enum class AccessOpcode : std::uint8_t {
#define ACCESS STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

enum class FenceOpcode : std::uint8_t {
#define FENCE STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

enum class GroupFunctionOpcode : std::uint8_t {
#define GROUP_FUNCTION STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

enum class NamedBarrierOpcode : std::uint8_t {
#define NAMED_BARRIER STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

enum class LaneFunctionOpcode : std::uint8_t {
#define LANE_FUNCTION STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

enum class ItemCopyOpcode : std::uint8_t {
#define ITEM_COPY STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

enum class MbarrierOpcode : std::uint8_t {
#define MBARRIER STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

enum class MatrixOpcode : std::uint8_t {
#define MATRIX STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

enum class ClusterBarrierOpcode : std::uint8_t {
#define CLUSTER_BARRIER STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

enum class ControlOpcode : std::uint8_t {
#define CONTROL STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

enum class OtherOpcode : std::uint8_t {
#define OTHER STAGESIM_MEMBER
#include "isa/program/opcodes.def"
};

#undef STAGESIM_MEMBER

/// Casts an opcode to its family's enumeration. The caller must know that it belongs to that family.
template <class FamilyOpcode>
constexpr FamilyOpcode as(Opcode opcode) {
    return static_cast<FamilyOpcode>(opcode);
}

} // namespace stagesim::isa
