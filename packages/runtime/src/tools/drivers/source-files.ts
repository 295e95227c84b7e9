import type { Framework } from './project-file.ts';

const systemHeaders: Record<Framework, string> = { KMDF: 'ntddk.h', UMDF: 'windows.h' };

const interfaceName = (name: string): string => `GUID_DEVINTERFACE_${name.toUpperCase()}`;

export function publicHeader(name: string, guid: string): string {
  const fields = guid.replaceAll('-', '').match(/^.{8}|(?<=^.{8}|^.{12}).{4}|../g) ?? [];
  return `#pragma once

// Applications find the device by this interface: {${guid}}
DEFINE_GUID(${interfaceName(name)},
    ${fields.map((field) => `0x${field}`).join(', ')});
`;
}

/** The two frameworks share their interface, so one source serves both. */
export function driverSource(framework: Framework, name: string): string {
  return `#include <${systemHeaders[framework]}>
#include <wdf.h>
#include <initguid.h>

#include "Public.h"

DRIVER_INITIALIZE DriverEntry;
EVT_WDF_DRIVER_DEVICE_ADD OnDeviceAdd;
EVT_WDF_IO_QUEUE_IO_DEVICE_CONTROL OnDeviceControl;

NTSTATUS DriverEntry(_In_ PDRIVER_OBJECT DriverObject, _In_ PUNICODE_STRING RegistryPath)
{
    WDF_DRIVER_CONFIG config;

    WDF_DRIVER_CONFIG_INIT(&config, OnDeviceAdd);
    return WdfDriverCreate(DriverObject, RegistryPath, WDF_NO_OBJECT_ATTRIBUTES, &config, WDF_NO_HANDLE);
}

NTSTATUS OnDeviceAdd(_In_ WDFDRIVER Driver, _Inout_ PWDFDEVICE_INIT DeviceInit)
{
    WDFDEVICE device;
    WDF_IO_QUEUE_CONFIG queue;
    NTSTATUS status;

    UNREFERENCED_PARAMETER(Driver);

    status = WdfDeviceCreate(&DeviceInit, WDF_NO_OBJECT_ATTRIBUTES, &device);
    if (!NT_SUCCESS(status)) {
        return status;
    }

    status = WdfDeviceCreateDeviceInterface(device, &${interfaceName(name)}, NULL);
    if (!NT_SUCCESS(status)) {
        return status;
    }

    WDF_IO_QUEUE_CONFIG_INIT_DEFAULT_QUEUE(&queue, WdfIoQueueDispatchSequential);
    queue.EvtIoDeviceControl = OnDeviceControl;
    return WdfIoQueueCreate(device, &queue, WDF_NO_OBJECT_ATTRIBUTES, WDF_NO_HANDLE);
}

VOID OnDeviceControl(
    _In_ WDFQUEUE Queue,
    _In_ WDFREQUEST Request,
    _In_ size_t OutputBufferLength,
    _In_ size_t InputBufferLength,
    _In_ ULONG IoControlCode)
{
    UNREFERENCED_PARAMETER(Queue);
    UNREFERENCED_PARAMETER(OutputBufferLength);
    UNREFERENCED_PARAMETER(InputBufferLength);
    UNREFERENCED_PARAMETER(IoControlCode);

    // Handle the driver's own control codes here. Until then, every one is refused.
    WdfRequestComplete(Request, STATUS_INVALID_DEVICE_REQUEST);
}
`;
}
