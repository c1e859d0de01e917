import * as monaco from 'monaco-0.52/esm/vs/editor/edcore.main.js';
import 'monaco-0.52/esm/vs/basic-languages/javascript/javascript.contribution.js';
import { show } from '../with-monaco.js';

show(monaco, '/bundles/monaco-0.52-worker.js');
