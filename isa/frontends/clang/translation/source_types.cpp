#include "isa/frontends/clang/translation/source_types.hpp"

#include "isa/program/builder.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>
#include <map>

namespace stagesim::isa::translation {
namespace {

namespace dwarf = llvm::dwarf;

/// The type that a typedef or a qualifier wraps; nothing for any other type.
std::optional<const llvm::DIType*> wrapped_type(const llvm::DIType* type) {
    constexpr std::array wrappers{dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                                  dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_restrict_type,
                                  dwarf::DW_TAG_atomic_type};
    if (type == nullptr || !llvm::is_contained(wrappers, type->getTag())) {
        return std::nullopt;
    }
    return llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
}

std::uint64_t bytes_of(const llvm::DIType* type) {
    const llvm::DIType* underlying = underlying_type(type);
    return underlying == nullptr ? 0 : underlying->getSizeInBits() / 8;
}

std::vector<std::uint64_t> extents_of(const llvm::DICompositeType& array) {
    std::vector<std::uint64_t> extents;
    for (const llvm::DINode* range : array.getElements()) {
        const auto* count =
            llvm::dyn_cast_if_present<llvm::ConstantInt*>(llvm::cast<llvm::DISubrange>(range)->getCount());
        extents.push_back(count == nullptr || count->isNegative() ? 0 : count->getZExtValue());
    }
    return extents;
}

void add_number(const llvm::DIBasicType& number, std::uint32_t offset, std::vector<Field>& fields) {
    const bool is_a_float = number.getEncoding() == dwarf::DW_ATE_float;
    const bool is_unsigned = !is_a_float && number.getSignedness() != llvm::DIBasicType::Signedness::Signed;
    for (const Type type : {Type::i8, Type::i16, Type::i32, Type::i64, Type::f16, Type::f32, Type::f64}) {
        if (is_float(type) == is_a_float && bits_of(type) == number.getSizeInBits()) {
            fields.push_back({type, is_unsigned, offset});
        }
    }
}

/// The node as a data member or a base class; null for a method, a static member or a nested type.
const llvm::DIDerivedType* data_member(const llvm::DINode* node) {
    const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(node);
    const bool is_data =
        member != nullptr && !member->isStaticMember() &&
        (member->getTag() == dwarf::DW_TAG_member || member->getTag() == dwarf::DW_TAG_inheritance);
    return is_data ? member : nullptr;
}

Member member_of(const Member& whole, const llvm::DIDerivedType& member) {
    const llvm::StringRef name = member.getName();
    return {name.empty() ? whole.path : fmt::format("{}.{}", whole.path, name.str()),
            static_cast<std::uint32_t>(whole.offset + member.getOffsetInBits() / 8), member.getBaseType()};
}

/// There are none if they overlap or are bit-fields.
std::vector<Member> members_in(const Member& whole, const llvm::DICompositeType& record) {
    std::vector<Member> members;
    for (const llvm::DINode* node : record.getElements()) {
        const llvm::DIDerivedType* member = data_member(node);
        if (member == nullptr) {
            continue;
        }
        if (member->isBitField() || record.getTag() == dwarf::DW_TAG_union_type) {
            return {};
        }
        members.push_back(member_of(whole, *member));
    }
    return members;
}

/// The elements of an array. Those of a multidimensional array get flat indices.
std::vector<Member> elements_in(const Member& whole, const llvm::DICompositeType& array) {
    const auto stride = static_cast<std::uint32_t>(bytes_of(array.getBaseType()));
    std::vector<Member> elements;
    for (std::uint32_t offset = 0; offset < bytes_of(&array); offset += stride) {
        elements.push_back(
            {fmt::format("{}[{}]", whole.path, offset / stride), whole.offset + offset, array.getBaseType()});
    }
    return elements;
}

void add_fields(const llvm::DIType* type, std::uint32_t offset, std::vector<Field>& fields);

void add_members(const llvm::DICompositeType& record, std::uint32_t offset, std::vector<Field>& fields) {
    for (const llvm::DINode* node : record.getElements()) {
        const llvm::DIDerivedType* member = data_member(node);
        if (member == nullptr) {
            continue;
        }
        const std::uint64_t bit = member->isBitField()
                                      ? member->getStorageOffsetInBits()->getUniqueInteger().getZExtValue()
                                      : member->getOffsetInBits();
        std::vector<Field> own;
        add_fields(member->getBaseType(), offset + bit / 8, own);
        // Where a union's members or bit-fields overlap, the first one that covers a byte describes it.
        for (const Field& field : own) {
            const bool is_free =
                fields.empty() || field.offset >= fields.back().offset + size_of(fields.back().type);
            if (is_free && field.offset + size_of(field.type) <= offset + bytes_of(&record)) {
                fields.push_back(field);
            }
        }
    }
}

void add_fields(const llvm::DIType* type, std::uint32_t offset, std::vector<Field>& fields) {
    type = underlying_type(type);
    const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(type);
    if (const auto* number = llvm::dyn_cast_or_null<llvm::DIBasicType>(type)) {
        add_number(*number, offset, fields);
    } else if (composite == nullptr) {
        if (bytes_of(type) == size_of(Type::pointer)) {
            fields.push_back({Type::pointer, true, offset});
        }
    } else if (composite->getTag() == dwarf::DW_TAG_enumeration_type) {
        add_fields(composite->getBaseType(), offset, fields);
    } else if (composite->getTag() == dwarf::DW_TAG_array_type) {
        std::uint64_t count = 1;
        for (const std::uint64_t extent : extents_of(*composite)) {
            count *= extent;
        }
        for (std::uint64_t index = 0; index < count; ++index) {
            add_fields(composite->getBaseType(), offset + index * bytes_of(composite->getBaseType()), fields);
        }
    } else {
        add_members(*composite, offset, fields);
    }
}

void add_member_names(const llvm::DIType* type, std::uint32_t offset, ElementType& element) {
    const auto* record = llvm::dyn_cast_or_null<llvm::DICompositeType>(underlying_type(type));
    if (record == nullptr) {
        return;
    }
    // Its only member is an integer that holds the number's bits.
    element.is_opaque |= record->getName() == "__nv_bfloat16";
    for (const llvm::DINode* node : record->getElements()) {
        if (const llvm::DIDerivedType* member = data_member(node);
            member != nullptr && !member->isBitField()) {
            const auto start = static_cast<std::uint32_t>(offset + member->getOffsetInBits() / 8);
            element.member_names.push_back({member->getName().str(), start});
            add_member_names(member->getBaseType(), start, element);
        }
    }
}

/// Notes the path of each scalar by its offset, where none is noted yet. Returns false at a bit-field.
bool add_paths(const Member& whole, std::map<std::uint32_t, std::string>& paths) {
    const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(underlying_type(whole.type));
    if (composite == nullptr || composite->getTag() == dwarf::DW_TAG_enumeration_type) {
        paths.try_emplace(whole.offset, whole.path);
        return true;
    }
    if (composite->getTag() == dwarf::DW_TAG_array_type) {
        std::vector<Member> elements = elements_in(whole, *composite);
        const std::vector<std::string> components =
            component_paths(composite->isVector() ? elements.size() : 0);
        for (std::size_t index = 0; index < components.size(); ++index) {
            elements[index].path = whole.path + components[index];
        }
        return llvm::all_of(elements, [&](const Member& element) { return add_paths(element, paths); });
    }
    return llvm::all_of(composite->getElements(), [&](const llvm::DINode* node) {
        const llvm::DIDerivedType* member = data_member(node);
        return member == nullptr || (!member->isBitField() && add_paths(member_of(whole, *member), paths));
    });
}

std::string spelling_of(const llvm::DIType* type) {
    while (type != nullptr && type->getName().empty() && wrapped_type(type)) {
        type = *wrapped_type(type);
    }
    if (type == nullptr) {
        return "void";
    }
    if (!type->getName().empty()) {
        return type->getName().str();
    }
    if (const auto* pointer = llvm::dyn_cast<llvm::DIDerivedType>(type)) {
        return spelling_of(pointer->getBaseType()) + "*";
    }
    const auto* array = llvm::dyn_cast<llvm::DICompositeType>(type);
    if (array == nullptr || array->getTag() != dwarf::DW_TAG_array_type) {
        return "struct";
    }
    std::string spelling = spelling_of(array->getBaseType());
    for (const std::uint64_t extent : extents_of(*array)) {
        spelling += "[" + std::to_string(extent) + "]";
    }
    return spelling;
}

} // namespace

const llvm::DIType* underlying_type(const llvm::DIType* type) {
    while (const auto wrapped = wrapped_type(type)) {
        type = *wrapped;
    }
    return type;
}

bool is_const(const llvm::DIType* type) {
    const auto wrapped = wrapped_type(type);
    return wrapped && (type->getTag() == dwarf::DW_TAG_const_type || is_const(*wrapped));
}

ElementType element_of(const llvm::DIType* type) {
    if (bytes_of(type) == 0) {
        ElementType bytes = element_type(Type::i8, true);
        bytes.is_opaque = true;
        return bytes;
    }
    // An element lists each of its scalars, so its size must be limited.
    constexpr std::uint64_t largest_element_mib = 16;
    if (bytes_of(type) > largest_element_mib << 20U) {
        throw Error(fmt::format("the type {} is larger than {} MiB: pass its arrays as buffers",
                                spelling_of(type), largest_element_mib));
    }
    ElementType element{.name = spelling_of(type), .bytes = static_cast<std::uint32_t>(bytes_of(type))};
    add_fields(type, 0, element.fields);
    add_member_names(type, 0, element);
    return element;
}

bool holds_pointers(const ElementType& element) {
    return llvm::any_of(element.fields, [](const Field& field) { return field.type == Type::pointer; });
}

std::vector<Member> members_around_pointers(const Member& whole) {
    const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(underlying_type(whole.type));
    if (composite == nullptr || !holds_pointers(element_of(composite))) {
        return {whole};
    }
    std::vector<Member> members;
    for (const Member& part : composite->getTag() == dwarf::DW_TAG_array_type
                                  ? elements_in(whole, *composite)
                                  : members_in(whole, *composite)) {
        const std::vector<Member> inner = members_around_pointers(part);
        if (inner.empty()) {
            return {};
        }
        llvm::append_range(members, inner);
    }
    return members;
}

std::vector<std::string> field_paths_of(const llvm::DIType* type, const ElementType& element) {
    // Nobody gives more than this one by one, and the paths of a huge struct would take long to make.
    constexpr std::size_t most_paths = 16384;
    std::map<std::uint32_t, std::string> by_offset;
    if (element.fields.size() > most_paths || !add_paths({"", 0, type}, by_offset)) {
        return {};
    }
    std::vector<std::string> paths;
    for (const Field& field : element.fields) {
        if (by_offset[field.offset].empty()) {
            return {};
        }
        paths.push_back(by_offset[field.offset]);
    }
    return paths;
}

void describe_array(const llvm::DIType* type, Array& array) {
    const auto* dimensions = llvm::dyn_cast_or_null<llvm::DICompositeType>(underlying_type(type));
    if (dimensions == nullptr || dimensions->getTag() != dwarf::DW_TAG_array_type || dimensions->isVector()) {
        array.element = element_of(type);
        return;
    }
    llvm::append_range(array.shape, extents_of(*dimensions));
    describe_array(dimensions->getBaseType(), array);
}

} // namespace stagesim::isa::translation
