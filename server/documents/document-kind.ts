import type { SourceCache } from '../../core/analysis/sources/source-columns';
import type { JobFiles } from '../../core/model/files';
import type { DocumentService } from '../../core/service/document-service';

export interface DocumentSource {
  /** In the one spelling that `keyOf` gives. */
  uri: string;
  text: string;
  /** The document is linted again when a file that was asked for through this changes. */
  files: JobFiles;
  /** Undefined for a document that is not on this disk. */
  folder: string | undefined;
  /** Kept while the document is open. */
  sourceCache?: SourceCache;
}

/** A kind of file that the server understands. */
export interface DocumentKind {
  /** How the names of its files end. */
  suffix: string;
  /** Decides for a document whose name does not, such as an untitled one. */
  languageId: string;
  lint(source: DocumentSource): Promise<DocumentService>;
}
