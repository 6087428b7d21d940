export { downloadFile, type DownloadOptions, type FileDigest } from "./download/download-file.ts";
export { isHubModelName, openHubModel, type HubModel, type HubModelOptions } from "./download/hub-model.ts";
export {
  quoteText,
  wrapReadError,
  wrapWriteError,
  XinciError,
  type ErrorDetails,
  type XinciErrorOptions,
} from "./errors.ts";
export { lockFile, type LockOptions } from "./files/lock-file.ts";
export { getCachePath, isSameFile, resolveCanonicalPath } from "./files/paths.ts";
export {
  checkDirectoryWritable,
  writeDirectoryAtomically,
  type WriteDirectoryOptions,
} from "./files/write-directory.ts";
export {
  checkWritable,
  writeFileAtomically,
  writeFilesAtomically,
  type FileContent,
  type OutputFile,
} from "./files/write-file.ts";
export {
  decodeSafetensors,
  encodeSafetensors,
  streamSafetensors,
  type FloatTensor,
  type StreamedTensor,
} from "./safetensors/codec.ts";
export {
  decodeFloats,
  encodeFloats,
  getBytesPerElement,
  viewBytes,
  type TensorData,
} from "./safetensors/dtypes.ts";
export { encodeSafetensorsHeader, type TensorInfo } from "./safetensors/header.ts";
export { SafetensorsReader, type RowRange } from "./safetensors/reader.ts";
export { ByteWindow } from "./streams/byte-window.ts";
export {
  decompressStream,
  extractFiles,
  MAX_NESTING_DEPTH,
  type ExtractedFile,
} from "./streams/decompress.ts";
export { readRawChunks, type ProgressCallback } from "./streams/read-chunks.ts";
export { readFileBytes, readFileChunks, type ReadFileOptions } from "./streams/read-file.ts";
export { writeChunks } from "./streams/write-chunks.ts";
