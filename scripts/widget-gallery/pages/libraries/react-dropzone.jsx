import { useDropzone } from 'react-dropzone';
import { fileNames } from '../application.js';
import { controlled, show } from '../with-react.jsx';

function useUpload(files, set) {
  const { getRootProps, getInputProps } = useDropzone({ onDrop: set });
  return (
    <>
      <div {...getRootProps({ style: { border: '2px dashed #888', padding: 20 } })}>
        <input {...getInputProps()} />
        <p>Drop some files here, or click to select files</p>
      </div>
      <ul>
        {files.map((file) => (
          <li key={file.name}>{file.name}</li>
        ))}
      </ul>
    </>
  );
}

show({ upload: controlled([], useUpload, fileNames) });
