#pragma once

#include "sim/timing/devices/device.hpp"

#include <variant>

namespace stagesim::sim::devices {

/// One row of the field table, bound to a device.
struct DeviceField {
    std::string key;
    std::variant<unsigned*, double*, bool*, std::string*, std::vector<unsigned>*, std::vector<std::string>*>
        target;
    std::string meaning;
    double least = 0;
    double most = 0;
    bool is_power_of_two = false;
    /// The words allowed for a text field, or for each entry of a list.
    std::vector<std::string> choices;
};

std::vector<DeviceField> fields_of(Device& device);

/// Throws an Error if a required field is unset, or if fields contradict each other.
void check_consistency(Device& device);

} // namespace stagesim::sim::devices
